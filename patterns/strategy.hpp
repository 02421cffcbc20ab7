#pragma once

#include <string>
#include <string_view>

#include "emulator/core/random.hpp"
#include "emulator/core/time.hpp"

namespace lazuli {

/// How a consumer waits when its queue is empty.
struct Strategy {
  enum class Kind : std::uint8_t { fixed, linear, exponential, functions, notify };

  static constexpr Strategy fixed(Duration interval) {
    return {.kind = Kind::fixed, .first = interval, .cap = interval};
  }
  /// Waits `step`, then one more step each time, up to `cap`.
  static constexpr Strategy linear(Duration step, Duration cap) {
    return {.kind = Kind::linear, .first = step, .cap = cap};
  }
  /// Waits `first`, then doubles that each time, give or take a fifth, up to `cap`.
  static constexpr Strategy exponential(Duration first, Duration cap) {
    return {.kind = Kind::exponential, .first = first, .cap = cap};
  }
  /// The queue trigger of Azure Functions; `cap` is its `maxPollingInterval`.
  static constexpr Strategy functions(Duration cap = Seconds{60}) {
    return {.kind = Kind::functions, .first = std::chrono::milliseconds{100}, .cap = cap};
  }
  /// Sleeps until a signal comes, and polls every `safety_poll` in case one was lost.
  static constexpr Strategy notify(Duration safety_poll = Seconds{60}) {
    return {.kind = Kind::notify, .first = safety_poll, .cap = safety_poll};
  }
  /// Never polls unasked: one lost signal or one crash can strand a message.
  static constexpr Strategy notify_without_safety_poll() { return notify(Duration{0}); }

  /// Reads `fixed:1s`, `linear:1s,10s`, `exponential:100ms,1m`, `functions`, `functions:30s`,
  /// `notify` (no safety poll) or `notify:1m`. Throws `InputError`.
  static Strategy parse(std::string_view text);
  static Kind parse_kind(std::string_view text);
  [[nodiscard]] std::string text() const;
  /// Throws `InputError` on waits that would poll without pause or that exceed their cap.
  void check() const;

  bool operator==(const Strategy&) const = default;

  Kind kind = Kind::fixed;
  Duration first{};
  Duration cap{};
};

/// The run of waits that a strategy gives while its queue stays empty.
class Backoff {
 public:
  explicit Backoff(const Strategy& strategy) : strategy_(strategy) {}

  /// It may be `kEndless`.
  Duration next(Random& random) { return capped_ ? strategy_.cap : grow(random); }
  void reset() { *this = Backoff(strategy_); }

 private:
  Duration grow(Random& random);

  Strategy strategy_;
  int waits_ = 0;
  bool capped_ = false;
};

}  // namespace lazuli
