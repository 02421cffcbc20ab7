#include "lazuli/search.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <tuple>

#include "lazuli/random.hpp"
#include "sim/chaos/checker.hpp"

namespace lazuli::sim {
namespace {

/// Schedules are run in batches of this size, and their results taken in order, so that the outcome
/// does not depend on the threads.
constexpr std::size_t kBatch = 2048;

/// Past those that turn round a single race, at most this many orders of calls are tried.
constexpr std::int64_t kMostOrders = 100;
/// Of a schedule whose fault does not fire.
constexpr int kMostTries = 3;

constexpr std::string_view kSingleFaults = "1 fault";
constexpr std::string_view kOrders = "other orders";

/// A schedule that is yet to run. Siblings share all but their last fault.
struct Plan {
  std::shared_ptr<const Schedule> parent;
  Fault last;

  [[nodiscard]] Schedule schedule() const {
    Schedule whole = *parent;
    whole.faults.push_back(last);
    return whole;
  }
};

using Cause = std::pair<FindingKind, std::string>;

struct Attempt {
  /// With the faults that really fired.
  Schedule schedule;
  /// As it was asked for, and why it could not be judged, if it could not.
  std::optional<std::pair<std::string, std::string>> unjudged;
  bool diverged = false;
  std::vector<std::pair<Cause, Finding>> findings;
  /// It keeps its history and state only where it may be the best example.
  Run run;
};

/// The schedules that have one cause.
struct Group {
  Example best;
  /// How many schedules had run by then.
  std::int64_t found_at = 0;
  std::vector<std::string> schedules;
};

// By name and not by position, so that machines agree even if a program's steps change order.
std::int64_t shard_of(const Fault& fault, std::int64_t shards) {
  std::uint64_t hash = 0;
  for (const char letter : fault.text())
    hash = Random(hash, static_cast<unsigned char>(letter)).next();
  return static_cast<std::int64_t>(hash % static_cast<std::uint64_t>(shards)) + 1;
}

/// Fewer faults make a simpler story, and a crash is the easiest fault to picture.
auto intricacy(const Schedule& schedule) {
  return std::tuple{schedule.faults.size(), schedule.order.size(),
                    std::ranges::count_if(schedule.faults, [](const Fault& fault) {
                      return fault.kind != StepFault::crash_after;
                    })};
}

Schedule as_it_ran(const Schedule& schedule, const Run& run) {
  return {.faults = run.fired, .seed = schedule.seed, .order = schedule.order};
}

std::string why_diverged(const Schedule& schedule, const Run& run) {
  const auto unfired = std::ranges::find_if(schedule.faults, [&](const Fault& fault) {
    return std::ranges::count(run.fired, fault.at, &Fault::at) == 0;
  });
  // Two faults at one step cannot both strike.
  const Fault& fault = unfired == schedule.faults.end() ? schedule.faults.back() : *unfired;
  return "the run had no step " + fault.at.text() + " for " + std::string(name_of(fault.kind)) +
         " to strike";
}

class Search {
 public:
  Search(const Runner& runner, const SearchOptions& options)
      : runner_(&runner), options_(&options) {
    result_.exactly_once = options.exactly_once;
    result_.shard = options.shard;
    result_.shards = options.shards;
  }

  SearchResult run() && {
    if (options_->replay) {
      run_stage("replay", 1, 1, [&](std::size_t) { return *options_->replay; }, false);
    } else {
      run_stage("no fault", 1, 1, [](std::size_t) { return Schedule{}; }, options_->depth > 0);
      result_.broken = options_->stop_if_broken && (has_failed() || !result_.unjudged.empty());
      if (!result_.broken) {
        cover_orders();
        cover_depths();
        cover_seeds();
      }
    }
    result_.interrupted = must_stop() && result_.cut_short();
    std::vector<std::pair<Cause, Group>> groups(groups_.begin(), groups_.end());
    std::ranges::sort(groups, {}, [&](const auto& entry) {
      const Finding& finding = entry.second.best.finding;
      return std::tuple{!fails(finding), finding.kind, intricacy(entry.second.best.schedule),
                        entry.second.found_at, entry.first.second};
    });
    result_.examples.resize(groups.size());
    for_each_index(groups.size(), options_->execution.threads, [&](std::size_t index) {
      auto& [cause, group] = groups[index];
      confirm(group.best);
      group.best.schedules = std::move(group.schedules);
      result_.examples[index] = std::move(group.best);
    });
    withhold_lone_hangs();
    return std::move(result_);
  }

 private:
  using ScheduleAt = std::function<Schedule(std::size_t)>;

  [[nodiscard]] bool fails(const Finding& finding) const {
    return finding.fails(options_->exactly_once);
  }
  [[nodiscard]] bool has_failed() const {
    return std::ranges::any_of(groups_,
                               [&](const auto& group) { return fails(group.second.best.finding); });
  }

  // Each order that is new in effect is turned round at each of its races in turn.
  void cover_orders() {
    for (std::int64_t allowed = std::max(kMostOrders, std::ssize(orders_)); !orders_.empty();) {
      const std::vector<Schedule> orders = std::exchange(orders_, {});
      const std::int64_t count = std::min(std::ssize(orders), allowed);
      allowed -= count;
      run_stage(
          kOrders, std::ssize(orders), static_cast<std::size_t>(count),
          [&](std::size_t index) { return orders[index]; }, options_->depth > 0);
    }
  }

  void cover_depths() {
    for (std::int64_t depth = 1; depth <= options_->depth; ++depth) {
      const std::vector<Plan> plans = std::exchange(next_, {});
      run_stage(
          depth == 1 ? std::string(kSingleFaults) : std::to_string(depth) + " faults",
          std::exchange(next_count_, 0), plans.size(),
          [&](std::size_t index) { return plans[index].schedule(); }, depth < options_->depth);
    }
  }

  void cover_seeds() {
    const std::int64_t count =
        (options_->seeds + options_->shards - options_->shard) / options_->shards;
    if (options_->seeds == 0) return;
    run_stage(
        "random", count, static_cast<std::size_t>(count),
        [&](std::size_t index) {
          const auto offset = (index * static_cast<std::uint64_t>(options_->shards)) +
                              static_cast<std::uint64_t>(options_->shard - 1);
          return Schedule{.seed = options_->first_seed + offset, .random = true};
        },
        false);
  }

  [[nodiscard]] bool must_stop() const {
    return (options_->interrupted && options_->interrupted()) ||
           (options_->time_limit &&
            std::chrono::steady_clock::now() - started_ >= *options_->time_limit);
  }

  void run_stage(std::string_view name, std::int64_t planned, std::size_t count,
                 const ScheduleAt& schedule_at, bool extends) {
    if (result_.coverage.empty() || result_.coverage.back().stage != name)
      result_.coverage.push_back({.stage = std::string(name)});
    Coverage& coverage = result_.coverage.back();
    coverage.planned += planned;
    count = std::min(count, static_cast<std::size_t>(options_->max_schedules - result_.schedules));
    std::mutex mutex;
    double done = 0;
    for (std::size_t first = 0; first < count && (first == 0 || !must_stop()); first += kBatch) {
      std::vector<std::unique_ptr<Attempt>> attempts(std::min(kBatch, count - first));
      for_each_index(attempts.size(), options_->execution.threads, [&](std::size_t index) {
        if (result_.schedules != 0 && must_stop()) return;
        attempts[index] = attempt(schedule_at(first + index), extends);
        if (!options_->execution.progress || count == 1) return;
        const std::scoped_lock lock(mutex);
        options_->execution.progress(++done / static_cast<double>(count));
      });
      for (const std::unique_ptr<Attempt>& finished : attempts) {
        if (finished == nullptr) continue;
        ++coverage.run;
        take(*finished);
      }
    }
  }

  [[nodiscard]] bool improves(const Cause& cause, const Schedule& schedule) const {
    const auto group = groups_.find(cause);
    return group == groups_.end() || intricacy(schedule) < intricacy(group->second.best.schedule);
  }

  /// Null if it was interrupted.
  [[nodiscard]] std::unique_ptr<Attempt> attempt(const Schedule& schedule, bool extends) const {
    auto attempt = std::make_unique<Attempt>();
    Run& run = attempt->run;
    try {
      for (int tries = 0; tries == 0 || (attempt->diverged && tries < kMostTries); ++tries) {
        run = (*runner_)(schedule);
        attempt->diverged = run.given_up.empty() && run.fired.size() < schedule.faults.size();
      }
    } catch (const Interrupted&) {
      return nullptr;
    }
    attempt->schedule = as_it_ran(schedule, run);
    if (attempt->diverged) attempt->unjudged = {schedule.text(), why_diverged(schedule, run)};
    if (!run.given_up.empty()) attempt->unjudged = {schedule.text(), run.given_up};
    bool is_news = false;
    for (Finding& finding : run.given_up.empty() ? check(run) : std::vector<Finding>{}) {
      Cause cause{finding.kind, fails(finding) ? cause_of(run, finding) : ""};
      is_news = is_news || improves(cause, attempt->schedule);
      attempt->findings.emplace_back(std::move(cause), std::move(finding));
    }
    if (!extends || attempt->unjudged) run.openings = std::vector<Opening>{};
    if (!is_news) {
      run.history = std::vector<Entry>{};
      run.state = {};
    }
    return attempt;
  }

  void plan_faults(const Schedule& schedule, const std::vector<Opening>& openings) {
    const auto shared = std::make_shared<const Schedule>(schedule);
    for (const Opening& opening : openings) {
      std::shared_ptr<const Schedule> parent = shared;
      if (!opening.order.empty()) {
        Schedule reordered = schedule;
        reordered.order.insert(reordered.order.end(), opening.order.begin(), opening.order.end());
        parent = std::make_shared<const Schedule>(std::move(reordered));
      }
      for (const StepFault kind : opening.faults) {
        const Fault fault{.kind = kind, .at = opening.at};
        // Another order adds only the steps that it alone has, such as a retry after a conflict.
        if (schedule.faults.empty() &&
            (!first_faults_.insert(Schedule{.faults = {fault}, .order = opening.order}.text())
                  .second ||
             shard_of(fault, options_->shards) != options_->shard))
          continue;
        if (++next_count_ + result_.schedules <= options_->max_schedules)
          next_.push_back({.parent = parent, .last = fault});
      }
    }
  }

  void plan_orders(const Schedule& schedule, const Run& run) {
    if (!schedule.faults.empty() || schedule.seed || !order_hashes_.insert(run.order_hash).second)
      return;
    for (const Precedence& race : run.races) {
      const Precedence undone{.held = race.until, .until = race.held};
      if (std::ranges::count(schedule.order, race) + std::ranges::count(schedule.order, undone) !=
          0)
        continue;
      Schedule other = schedule;
      other.order.push_back(race);
      std::ranges::sort(other.order, {}, [](const Precedence& each) {
        return each.held.text() + each.until.text();
      });
      if (known_orders_.insert(other.text()).second) orders_.push_back(std::move(other));
    }
  }

  void take(const Attempt& attempt) {
    const Run& run = attempt.run;
    ++result_.schedules;
    result_.faults_fired += std::ssize(attempt.schedule.faults);
    result_.diverged += attempt.diverged ? 1 : 0;
    if (attempt.unjudged) result_.unjudged.push_back(*attempt.unjudged);
    if (!attempt.run.remedy.empty()) result_.remedy = attempt.run.remedy;
    if (result_.real_time.empty()) result_.real_time = run.real_time;
    for (const auto& [program, count] : run.restarts) result_.restarts[program] += count;
    plan_faults(attempt.schedule, run.openings);
    if (!attempt.unjudged) plan_orders(attempt.schedule, run);
    for (const auto& [cause, finding] : attempt.findings) {
      ++result_.counts.at(static_cast<std::size_t>(finding.kind));
      if (improves(cause, attempt.schedule)) {
        groups_[cause].found_at = result_.schedules;
        groups_[cause].best = {
            .finding = finding, .schedule = attempt.schedule, .story = tell(run, finding.subject)};
      }
      if (fails(finding))
        groups_[cause].schedules.push_back(attempt.unjudged ? attempt.unjudged->first
                                                            : attempt.schedule.text());
    }
  }

  /// Runs a schedule, and if it shows the example's kind of finding, makes it the example.
  bool shows(const Schedule& schedule, Example& example) const {
    const Run run = (*runner_)(schedule);
    const std::vector<Finding> findings = check(run);
    const auto found = std::ranges::find(findings, example.finding.kind, &Finding::kind);
    if (found == findings.end() || fails(*found) != fails(example.finding) || !run.given_up.empty())
      return false;
    example = {.finding = *found,
               .schedule = as_it_ran(schedule, run),
               .story = tell(run, found->subject)};
    return true;
  }

  void confirm(Example& example) const {
    if (options_->replay || must_stop() || (!fails(example.finding) && !example.schedule.seed))
      return;
    try {
      example.repeats = shows(Schedule(example.schedule), example);
      // An exhaustive stage has tried all shorter schedules already.
      for (std::size_t drop = 0;
           example.repeats && example.schedule.seed && drop < example.schedule.faults.size();) {
        Schedule fewer = example.schedule;
        fewer.faults.erase(fewer.faults.begin() + static_cast<std::ptrdiff_t>(drop));
        drop = shows(fewer, example) ? 0 : drop + 1;
      }
    } catch (const Interrupted&) {
      return;
    }
  }

  // Any history of calls shows what a program can do. But that it did nothing, in one run and not
  // in its replay, may be the machine's fault, and so may all else that this run left undone.
  void withhold_lone_hangs() {
    const auto is_lone = [](const Example& example) {
      return !example.repeats && example.schedules.size() == 1;
    };
    std::set<std::string> doubtful;
    for (const Example& example : result_.examples) {
      if (is_lone(example) && example.finding.kind == FindingKind::stranded)
        doubtful.insert(example.schedules.front());
    }
    std::erase_if(result_.examples, [&](const Example& example) {
      if (!is_lone(example) || !doubtful.contains(example.schedules.front())) return false;
      --result_.counts.at(static_cast<std::size_t>(example.finding.kind));
      return true;
    });
    for (const std::string& schedule : doubtful) {
      result_.unjudged.emplace_back(schedule,
                                    "a job was left stranded in it once, but not in its replay");
    }
  }

  const Runner* runner_;
  const SearchOptions* options_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  SearchResult result_;
  std::map<Cause, Group> groups_;
  std::vector<Schedule> orders_;
  std::set<std::string> known_orders_;
  std::set<std::size_t> order_hashes_;
  std::set<std::string> first_faults_;
  std::vector<Plan> next_;
  /// More than `next_` holds, if the budget would not reach them all.
  std::int64_t next_count_ = 0;
};

}  // namespace

bool SearchResult::cut_short() const {
  return std::ranges::any_of(coverage,
                             [](const Coverage& stage) { return stage.run < stage.planned; });
}

SearchResult::Verdict SearchResult::verdict() const {
  const auto fails = [&](const Example& example) { return example.finding.fails(exactly_once); };
  if (std::ranges::any_of(examples, fails)) return Verdict::failed;
  const bool steps_untried = std::ranges::any_of(coverage, [](const Coverage& stage) {
    return stage.stage == kSingleFaults && stage.run < stage.planned;
  });
  return faults_fired == 0 || steps_untried || !unjudged.empty() ? Verdict::inconclusive
                                                                 : Verdict::passed;
}

SearchResult search(const Runner& runner, const SearchOptions& options) {
  if (options.shard < 1 || options.shard > options.shards)
    throw InputError("a shard is written i/n, with i from 1 to n");
  return Search(runner, options).run();
}

}  // namespace lazuli::sim
