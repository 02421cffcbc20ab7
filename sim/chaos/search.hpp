#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/chaos/story.hpp"
#include "sim/parallel.hpp"

namespace lazuli::sim {

/// Runs a scenario under one schedule. It is called from several threads at once.
using Runner = std::function<Run(const Schedule&)>;

struct SearchOptions {
  /// Every schedule of up to this many faults is tried.
  std::int64_t depth = 1;
  /// Random, larger runs, with the seeds from `first_seed` on.
  std::int64_t seeds = 0;
  std::uint64_t first_seed = 1;
  bool exactly_once = false;
  /// This machine's part, from 1. The parts share no schedule but the one without faults.
  std::int64_t shard = 1;
  std::int64_t shards = 1;
  /// Budgets. A search that they cut short says so.
  std::int64_t max_schedules = 2'000'000;
  std::optional<Duration> time_limit{};
  /// Runs this one schedule in place of a search.
  std::optional<Schedule> replay{};
  Execution execution{};
};

/// One stage of a search.
struct Coverage {
  std::string stage{};
  std::int64_t planned = 0;
  std::int64_t run = 0;
};

/// The shortest way that was found to one kind of finding.
struct Example {
  Finding finding{};
  Schedule schedule{};
  std::vector<StoryLine> story{};
  /// False if the same schedule, run again, did not show it.
  bool repeats = true;
};

struct SearchResult {
  enum class Verdict : std::uint8_t { passed, failed, inconclusive };

  std::int64_t schedules = 0;
  std::int64_t faults_fired = 0;
  /// Schedules with a fault whose step never came: the program behaved differently that time.
  std::int64_t diverged = 0;
  /// How many schedules showed each kind.
  std::array<std::int64_t, kFindingNames.size()> counts{};
  std::vector<Coverage> coverage{};
  /// One for each kind that showed, those that fail the search first.
  std::vector<Example> examples{};
  bool exactly_once = false;

  [[nodiscard]] std::int64_t count(FindingKind kind) const {
    return counts.at(static_cast<std::size_t>(kind));
  }
  [[nodiscard]] bool cut_short() const;
  /// A search is never a pass if no fault fired, or if a budget left some single fault untried.
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] bool passed() const { return verdict() == Verdict::passed; }
};

/// Runs without faults to learn the steps, then with each fault at each step, and so on to `depth`:
/// a further fault goes to any step after the last, those of the recovery included.
SearchResult search(const Runner& runner, const SearchOptions& options = {});

}  // namespace lazuli::sim
