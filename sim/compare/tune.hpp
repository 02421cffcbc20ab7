#pragma once

#include <optional>
#include <vector>

#include "sim/compare/compare.hpp"

namespace lazuli::sim {

/// With `p99`, the cheapest way to meet it is sought; with only `budget`, the quickest.
struct Goal {
  std::optional<Duration> p99{};
  /// In dollars a month.
  std::optional<double> budget{};
};

struct TunePoint {
  Outcome outcome{};
  /// Over all messages: one that was never delivered counts with the time it had waited.
  Duration p99{};

  [[nodiscard]] double monthly_cost() const { return outcome.monthly_cost_usd.mean; }
  [[nodiscard]] bool meets(const Goal& goal) const;
};

struct Tuning {
  Goal goal{};
  /// Whether `best` meets the goal. If not, it is the nearest to it.
  bool reached = false;
  /// As measured on seeds that the search did not use.
  TunePoint best{};
  /// Likewise for each family that can meet the goal, best first.
  std::vector<TunePoint> families{};
  /// Every setting that the search tried, cheapest first.
  std::vector<TunePoint> tried{};
  /// Those of `tried` that are clearly quicker than all cheaper ones. Notify needs changes to the
  /// producer, so it hides no way of polling.
  std::vector<TunePoint> curve{};
  std::int64_t seeds = 0;
};

/// Searches the settings of each family. Notify always keeps a safety poll, of at most 5 minutes.
/// Throws `InputError` if there is no goal, or no message arrives.
Tuning tune(const Workload& workload, const std::vector<Strategy::Kind>& families, const Goal& goal,
            const Execution& execution = {});

/// How many seeds it takes to see about 2,000 messages; from 2 to 20.
std::int64_t seeds_for_p99(const Workload& workload);

}  // namespace lazuli::sim
