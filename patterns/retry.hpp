#pragma once

#include "patterns/runtime/context.hpp"
#include "patterns/strategy.hpp"

namespace lazuli {

/// Repeats a call through transient errors, waiting longer each time, for up to a minute. A call
/// that seemed to fail may have been applied, so a put can land twice.
template <class R>
Task<Result<typename R::Reply>> call_with_retries(Context& context, R request) {
  Backoff backoff(Strategy::exponential(std::chrono::milliseconds{250}, Seconds{10}));
  const Time deadline = context.now() + Seconds{60};
  while (true) {
    auto result = co_await context.call(request);
    if (result || !is_transient(result.error()) || context.now() >= deadline) co_return result;
    const Duration pause = backoff.next(context.random());
    co_await context.sleep(pause);
  }
}

}  // namespace lazuli
