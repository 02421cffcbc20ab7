#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/compare/trial.hpp"
#include "sim/parallel.hpp"

namespace lazuli::sim {

/// A mean over seeds.
struct Estimate {
  double mean = 0;
  /// Half the width of its 95% confidence interval; absent with one seed.
  std::optional<double> margin{};
};

/// One strategy's figures. Counts are means over the seeds; waiting times are pooled.
struct Outcome {
  Candidate candidate{};
  std::string label{};
  Estimate transactions{};
  Estimate cost_usd{};
  Estimate monthly_cost_usd{};
  double empty_polls = 0;
  double messages = 0;
  double bytes_in = 0;
  double bytes_out = 0;
  double repeats = 0;
  double throttled = 0;
  double undelivered = 0;
  double signals = 0;
  double signal_cost_usd = 0;
  /// The highest of any seed.
  std::int64_t peak_backlog = 0;
  Histogram waits{};
  Histogram unserved{};
  /// Of each seed's own mean and p99, in milliseconds.
  Estimate mean_wait_ms{};
  Estimate p99_wait_ms{};
  /// Of the first seed.
  std::vector<Slice> timeline{};
};

/// Runs each strategy on the same arrivals, once for each of the workload's seeds.
std::vector<Outcome> compare(const Workload& workload, const std::vector<Strategy>& strategies,
                             const Execution& execution = {});

}  // namespace lazuli::sim
