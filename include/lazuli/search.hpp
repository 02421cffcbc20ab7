#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lazuli/run.hpp"
#include "lazuli/simulator.hpp"

namespace lazuli::sim {

struct StoryLine {
  /// From the start of the run.
  Duration time{};
  /// A process; empty for the scenario itself.
  std::string actor{};
  /// The queue or container that it acted on, if any.
  std::string target{};
  /// A whole sentence, with the actor.
  std::string text{};
  bool is_fault = false;
  StepFault fault = StepFault::none;
  /// Whether the call was answered with an error.
  bool failed = false;
};

/// The steps of a run that bear on one job or blob, or on all if `subject` is empty, with every
/// fault. A long story loses its middle.
std::vector<StoryLine> tell(const Run& run, const std::string& subject);

/// A user's text, cut to `limit` characters and with nothing in it that a terminal would act on.
std::string printable(std::string_view text, std::size_t limit);

/// A runner throws this to give up its run when the search is to end.
struct Interrupted {};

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
  /// Once this says so, the search ends with what it has. It is asked from any thread.
  std::function<bool()> interrupted{};
  /// Whether a run that fails with no fault makes the faults needless.
  bool stop_if_broken = false;
};

/// One stage of a search.
struct Coverage {
  std::string stage{};
  std::int64_t planned = 0;
  std::int64_t run = 0;
};

/// The shortest way that was found to one cause of a finding.
struct Example {
  Finding finding{};
  Schedule schedule{};
  std::vector<StoryLine> story{};
  /// False if the same schedule, run again, did not show it.
  bool repeats = true;
  /// If it fails the search: every schedule that has this cause.
  std::vector<std::string> schedules{};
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
  /// One for each cause of a failure, and then one for each other kind that showed.
  std::vector<Example> examples{};
  bool exactly_once = false;

  std::int64_t shard = 1;
  std::int64_t shards = 1;
  /// A signal or the time limit ended it.
  bool interrupted = false;
  /// No fault was tried, since a run failed without one.
  bool broken = false;
  /// The schedules that diverged or were given up, each with the reason.
  std::vector<std::pair<std::string, std::string>> unjudged{};
  /// What would let some of those be judged; empty if nothing is known to.
  std::string remedy{};
  /// As in `Run`, over all of them.
  std::string real_time{};
  std::map<std::string, std::int64_t> restarts{};

  [[nodiscard]] std::int64_t count(FindingKind kind) const {
    return counts.at(static_cast<std::size_t>(kind));
  }
  [[nodiscard]] bool cut_short() const;
  /// A search is never a pass if no fault fired, if a schedule could not be judged, or if a budget
  /// left some single fault untried.
  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] bool passed() const { return verdict() == Verdict::passed; }
};

/// Runs without faults to learn the steps, then with each fault at each step, and so on to `depth`:
/// a further fault goes to any step after the last, those of the recovery included.
SearchResult search(const Runner& runner, const SearchOptions& options = {});

/// One run of an experiment, before it starts.
struct Stage {
  Simulator& simulator;
  Expectations& expect;
  /// Set in a random run, which should be larger: draw its size and its timing from this.
  std::optional<Random> random;

  /// Makes a call on the scenario's behalf, which no fault strikes.
  template <Request R>
  void given(const R& request) {
    simulator.account().call(request).require();
  }
};

/// Coroutines to put through the fault search. The functions are called from several threads at
/// once, so whatever a run changes must belong to that run.
struct Experiment {
  /// Makes the storage, says what is expected, and starts the processes.
  std::function<void(Stage&)> set_up{};
  /// Is asked once the run has drained. It says what is wrong, or gives an empty text.
  std::function<std::string(Account&, const Run&)> invariant{};
  /// Runs alone, `housekeeping_after` the end; only the blobs that it leaves count as orphans.
  Program housekeeping{};
  Duration housekeeping_after{};

  Profile profile = kAzure2011;
  /// A run ends once no message is hidden and nothing has happened for this long. It has to exceed
  /// the longest wait between polls, and the longest piece of work.
  Duration settle = Seconds{90};
  /// It should exceed the visibility timeout by a wait between polls.
  Duration stall = Seconds{60};

  [[nodiscard]] Run run(const Schedule& schedule) const;
};

SearchResult search(const Experiment& experiment, const SearchOptions& options = {});

}  // namespace lazuli::sim
