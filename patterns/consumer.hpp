#pragma once

#include <functional>
#include <optional>
#include <string>

#include "patterns/runtime/context.hpp"
#include "patterns/strategy.hpp"

namespace lazuli {

struct ConsumerOptions {
  std::string queue{};
  Strategy strategy = Strategy::exponential(std::chrono::milliseconds{100}, Seconds{30});
  /// Messages to ask for at once, 1 to 32. Those of a batch are handled side by side.
  std::int64_t batch = 1;
  /// The next batch is fetched once at most this many messages are still being handled.
  std::size_t refill_at = 0;
  Seconds visibility_timeout{30};
  /// Extends the timeout, each time half of it has passed, while the handler runs.
  bool renew = true;
  /// When a message whose handler failed comes back. Left out, when its timeout ends.
  std::optional<Seconds> retry_delay{};
  /// After this many deliveries a message moves to `<queue>-poison`. 0 retries it for ever.
  std::int32_t max_deliveries = 5;
  /// Is told of each failed storage call and handler. The consumer goes on regardless.
  std::function<void(const Error&)> on_error{};

  /// A strategy's usual options: for `functions` those of `host.json`, else the defaults above.
  static ConsumerOptions of(std::string queue, const Strategy& strategy);
};

/// One message in a handler's hands.
struct Delivery {
  Message message;
  /// A handler may set this. It runs once the message is surely deleted.
  std::function<Task<>(Context&)> after_delete{};
};

/// On success the message is deleted. On an error or an exception it comes back later.
using Handler = std::function<Task<Result<>>(Context&, Delivery&)>;

/// What a handler returns for a failure of its own.
Error work_failed(std::string_view reason);

/// Handles a queue's messages until the context is asked to stop, then finishes those it holds.
/// A message is deleted only after its handler succeeded, so a crash can repeat it but not lose it.
/// Throws `InputError` on bad options, and `CallFailed` if storage refuses the consumer for good.
Task<> consume(Context& context, ConsumerOptions options, Handler handler);

}  // namespace lazuli
