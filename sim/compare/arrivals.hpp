#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "emulator/core/random.hpp"
#include "emulator/core/time.hpp"

namespace lazuli::sim {

/// When messages come.
struct Arrivals {
  enum class Shape : std::uint8_t { none, poisson, every, bursts, office, recorded };

  static Arrivals poisson(double per_second);
  /// Reads `none`, `poisson:RATE`, `every:INTERVAL`, `bursts:SIZE,RATE` or
  /// `office:RATE[,RATE_OUTSIDE]`. Absent if `text` has none of these forms, and may name a file.
  static std::optional<Arrivals> parse(std::string_view text);
  /// The advice for a text that is neither a shape nor a file.
  static std::string advice(std::string_view text);

  /// Messages a second, on average.
  [[nodiscard]] double mean_rate() const;
  /// A day; a week for office hours; for a recording its span, to at least a minute past its end.
  [[nodiscard]] Duration natural_duration() const;

  std::string text = "none";
  Shape shape = Shape::none;
  /// A second: of messages, or of bursts.
  double rate = 0;
  double rate_outside_office = 0;
  std::int64_t burst_size = 1;
  Duration interval{};
  /// In order, from the first.
  std::shared_ptr<const std::vector<Duration>> recorded{};
  /// The time of a recording's last row, which may count no message.
  Duration last_row{};
  /// A recorded message falls at random within this long of its time. Else round times would all
  /// be in step with the polls.
  Duration spread{};
};

/// The times of one run's arrivals, in order, made as they are asked for.
class ArrivalTimes {
 public:
  ArrivalTimes(const Arrivals& arrivals, Random random) : arrivals_(&arrivals), random_(random) {}

  /// From the start of the run; absent after the last.
  std::optional<Duration> next();

 private:
  double next_random_time();
  Duration recorded_time(std::size_t index);

  const Arrivals* arrivals_;
  Random random_;
  std::int64_t given_ = 0;
  double seconds_ = 0;
};

}  // namespace lazuli::sim
