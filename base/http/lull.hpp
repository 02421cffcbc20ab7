#pragma once

#include <functional>
#include <vector>

#include "base/http/async.hpp"
#include "lazuli/task.hpp"

namespace lazuli::http {

/// Holds requests back while others keep joining them, and then lets them all go on together. It
/// never waits for time to pass, only for the event loop to come round.
class Lull {
 public:
  explicit Lull(const Executor& loop) : loop_(loop) {}

  Task<> wait();

 private:
  void look_after_a_round();

  Executor loop_;
  std::vector<std::function<void()>> waiting_;
};

}  // namespace lazuli::http
