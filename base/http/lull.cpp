#include "base/http/lull.hpp"

#include <boost/asio/post.hpp>
#include <utility>

namespace lazuli::http {
namespace {

constexpr std::size_t kMostHeldBack = 64;

}  // namespace

Task<> Lull::wait() {
  co_await Async([&](auto done) {
    waiting_.emplace_back(done);
    if (waiting_.size() == 1) look_after_a_round();
  });
}

void Lull::look_after_a_round() {
  asio::post(loop_, [this, seen = waiting_.size()] {
    if (seen < waiting_.size() && waiting_.size() < kMostHeldBack) {
      look_after_a_round();
      return;
    }
    std::vector<std::function<void()>> released;
    released.reserve(waiting_.size());
    released.swap(waiting_);
    for (const std::function<void()>& resume : released) resume();
  });
}

}  // namespace lazuli::http
