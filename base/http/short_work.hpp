#pragma once

#include <boost/asio/thread_pool.hpp>
#include <exception>
#include <functional>
#include <vector>

#include "base/http/async.hpp"
#include "lazuli/task.hpp"

namespace lazuli::http {

/// Gathers the hashing and parsing of the requests that are ready on one event loop. Once that is
/// worth a trip to another thread it goes there together, and what is left is done on the loop.
class ShortWork {
 public:
  explicit ShortWork(const Executor& loop) : loop_(loop) {}

  /// `work` reads so many `bytes`. It passes on what that throws.
  Task<> run(asio::thread_pool& pool, std::uint64_t bytes, const std::function<void()>& work);

 private:
  struct Job {
    const std::function<void()>* work;
    std::function<void()> resume{};
    std::exception_ptr failure{};
  };
  using Jobs = std::vector<Job*>;

  void add(asio::thread_pool& pool, std::uint64_t bytes, Job& job);
  Jobs take();
  static void carry_out(const Jobs& jobs);
  static void resume(const Jobs& jobs);

  Executor loop_;
  Jobs gathered_;
  std::uint64_t bytes_ = 0;
  bool end_is_posted_ = false;
};

}  // namespace lazuli::http
