#pragma once

#include <functional>
#include <vector>

#include "emulator/account/counters.hpp"
#include "sim/compare/histogram.hpp"
#include "sim/compare/workload.hpp"

namespace lazuli::sim {

/// One row of a comparison.
struct Candidate {
  Strategy strategy{};
  /// Whether the workload's forged signals reach the workers.
  bool open_endpoint = false;
};

inline constexpr std::size_t kTimelineSlices = 120;

struct Slice {
  std::uint64_t transactions = 0;
  std::int64_t peak_backlog = 0;
};

/// What one run measured.
struct Trial {
  Tally storage{};
  std::uint64_t throttled = 0;
  /// Put by the producer or by a step.
  std::uint64_t messages = 0;
  /// Deliveries after a message's first.
  std::uint64_t repeats = 0;
  /// The most messages that waited for their first delivery at one time.
  std::int64_t peak_backlog = 0;
  std::uint64_t signals = 0;
  double signal_cost_usd = 0;
  /// From insertion to first delivery.
  Histogram waits{};
  /// How long the messages that were never delivered had waited by the end.
  Histogram unserved{};
  std::vector<Slice> timeline{};

  [[nodiscard]] double cost_usd() const { return storage.cost_usd() + signal_cost_usd; }
};

/// Runs the real patterns through the real gate. `on_slice` is called `kTimelineSlices` times.
Trial run_trial(const Workload& workload, const Candidate& candidate, std::uint64_t seed,
                const std::function<void()>& on_slice = {});

}  // namespace lazuli::sim
