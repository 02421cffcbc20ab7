#include "sim/programs/programs.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "sim/chaos/checker.hpp"
#include "sim/programs/supervisor.hpp"

namespace lazuli::sim {
namespace {

/// Runs on real time mostly sleep.
constexpr unsigned kThreadsOnRealTime = 32;

struct FirstRun {
  Run run;
  Lessons lessons;
};

FirstRun run_first(const ProgramScenario& scenario, const SearchOptions& options,
                   bool has_stranger = false) {
  const Schedule no_fault;
  const Lessons none_yet{.has_stranger = has_stranger, .expect = scenario.expect};
  try {
    Supervisor supervisor(scenario, none_yet, no_fault, options.interrupted,
                          std::make_shared<Venue>(), false);
    FirstRun first{.run = supervisor.run(), .lessons = supervisor.lessons()};
    learn_results(first.run);
    first.lessons.has_stranger = has_stranger;
    first.lessons.expect = first.run.given_up.empty() ? first.run.expect : scenario.expect;
    return first;
  } catch (const Supervisor::FoundStranger&) {
    return run_first(scenario, options, true);
  }
}

bool is_fine(const Run& run) { return run.given_up.empty() && failure_in(run).empty(); }

void require_independence(const Run& second) {
  const std::string failure = second.given_up.empty() ? failure_in(second) : "";
  if (failure.empty()) return;
  throw InputError(
      "with no fault, the first run was fine, but in the second " + printable(failure, 200) +
      ". Runs must not depend on each other: keep the programs' files under $LAZULI_RUN_DIR, or "
      "clear what they share in a set_up command and give --threads 1.");
}

/// The way to share files among runs. The set-up may then leave something else in them each time.
bool may_share_files(const ProgramScenario& scenario, const SearchOptions& options) {
  return scenario.set_up && options.execution.threads == 1;
}

/// Runs schedules, with copies in place of new starts where that is the same.
class Theatre {
 public:
  Theatre(const ProgramScenario& scenario, const Lessons& lessons, const SearchOptions& options)
      : scenario_(&scenario),
        lessons_(&lessons),
        interrupted_(options.interrupted),
        may_copy_(!scenario.fresh_starts && !lessons.has_stranger && !options.replay &&
                  !may_share_files(scenario, options)) {}

  /// The second run with no fault. Copies are used from then on only if they did as `first` did.
  Run open(const Run& first) {
    Run second = run(Schedule{});
    if (may_copy_ && (!is_fine(second) || second.order_hash != first.order_hash)) {
      may_copy_ = false;
      second = run(Schedule{});
    }
    require_independence(second);
    return second;
  }

  // A schedule that is asked for again is a check on its first result, so it starts afresh.
  Run run(const Schedule& schedule) {
    std::unique_lock lock(mutex_);
    const bool may_copy = may_copy_ && !schedule.seed && seen_.insert(schedule.text()).second;
    lock.unlock();
    Run run =
        Supervisor(*scenario_, *lessons_, schedule, interrupted_, venues_.take(), may_copy).run();
    // A check says for itself which results will do.
    if (run.given_up.empty() && !scenario_->check) withhold_if_in_doubt(run);
    return run;
  }

 private:
  static void withhold_if_in_doubt(Run& run) {
    run.given_up = doubt_in(run);
    if (run.given_up.empty()) return;
    run.remedy =
        "Lazuli cannot tell whether a changed result is still a good one. Under [expect], give a "
        "check command that can; or leave logs out of blobs, with a glob such as results/*.json; "
        "or if whatever names the job will do, set results_may_differ = true.";
  }

  const ProgramScenario* scenario_;
  const Lessons* lessons_;
  std::function<bool()> interrupted_;
  bool may_copy_;
  Venues venues_;
  std::mutex mutex_;
  std::set<std::string> seen_;
};

}  // namespace

SearchResult search(const ProgramScenario& scenario, SearchOptions options) {
  using Clock = std::chrono::steady_clock;
  // The limit covers the first run too.
  options.interrupted = [asked = options.interrupted, began = Clock::now(),
                         limit = std::exchange(options.time_limit, std::nullopt)] {
    return (asked && asked()) || (limit && Clock::now() - began >= *limit);
  };
  options.stop_if_broken = true;
  // A replay needs its lessons as much as a search does.
  FirstRun first;
  try {
    first = run_first(scenario, options);
  } catch (const Interrupted&) {
    return search([](const Schedule&) -> Run { throw Interrupted{}; }, options);
  }
  if (options.execution.threads == 0) {
    options.execution.threads =
        first.lessons.has_stranger ? kThreadsOnRealTime : std::thread::hardware_concurrency() + 1;
  }
  // The first run restarted a service that stopped, as no other will.
  const bool has_service_stopped = std::ranges::any_of(
      first.lessons.roles, [](const auto& role) { return role.second.is_a_service; });
  std::atomic<bool> has_begun = false;
  Theatre theatre(scenario, first.lessons, options);
  return search(
      [&](const Schedule& schedule) {
        const bool is_opening = !has_begun.exchange(true) && schedule.text() == Schedule{}.text() &&
                                !has_service_stopped;
        if (!is_opening) return theatre.run(schedule);
        return is_fine(first.run) ? theatre.open(first.run) : std::move(first.run);
      },
      options);
}

}  // namespace lazuli::sim
