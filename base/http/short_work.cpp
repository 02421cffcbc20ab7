#include "base/http/short_work.hpp"

#include <boost/asio/post.hpp>
#include <utility>

#include "base/http/message.hpp"
#include "base/http/pool_work.hpp"

namespace lazuli::http {

Task<> ShortWork::run(asio::thread_pool& pool, std::uint64_t bytes,
                      const std::function<void()>& work) {
  Job job{.work = &work};
  co_await Async([&](auto done) {
    job.resume = done;
    add(pool, bytes, job);
  });
  if (job.failure) std::rethrow_exception(job.failure);
}

void ShortWork::add(asio::thread_pool& pool, std::uint64_t bytes, Job& job) {
  gathered_.push_back(&job);
  bytes_ += bytes;
  if (bytes_ > kMostBytesOnTheLoop) {
    ++PoolWork::running_for_this_loop;
    asio::post(pool, [loop = loop_, jobs = take()]() mutable {
      carry_out(jobs);
      asio::post(loop, [done = std::move(jobs)] {
        --PoolWork::running_for_this_loop;
        resume(done);
      });
    });
  } else if (!std::exchange(end_is_posted_, true)) {
    asio::post(loop_, [this] {
      end_is_posted_ = false;
      const Jobs rest = take();
      carry_out(rest);
      resume(rest);
    });
  }
}

ShortWork::Jobs ShortWork::take() {
  bytes_ = 0;
  return std::exchange(gathered_, {});
}

void ShortWork::carry_out(const Jobs& jobs) {
  for (Job* job : jobs) {
    try {
      (*job->work)();
    } catch (...) {
      job->failure = std::current_exception();
    }
  }
}

void ShortWork::resume(const Jobs& jobs) {
  // A job ends when it is resumed.
  for (Job* job : jobs) std::exchange(job->resume, {})();
}

}  // namespace lazuli::http
