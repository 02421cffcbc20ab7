#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lazuli/simulator.hpp"
#include "lazuli/traffic.hpp"

// One run of a search as a value: its schedule, its history and what was found in it.
namespace lazuli::sim {

/// Names a step so that it can be found again in another run: a process's nth call of one kind on
/// one resource, counted across its restarts.
struct StepAddress {
  /// Reads `worker-1/DeleteMessage/jobs:2`. Throws `InputError`.
  static StepAddress parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  std::string process{};
  /// An operation's name, or `EmptyPoll`, `Call`, `Wait`, `Signal`, `Accept` or `Outcome`.
  std::string action{};
  std::string resource{};
  std::int64_t ordinal = 1;

  bool operator==(const StepAddress&) const = default;
};

struct Fault {
  /// Reads `crash_after@worker-1/DeleteMessage/jobs:2`. Throws `InputError`.
  static Fault parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  StepFault kind = StepFault::none;
  StepAddress at{};
};

/// One call is held back until another has gone through. It is written `hold@STEP+until@STEP`.
struct Precedence {
  StepAddress held{};
  StepAddress until{};

  bool operator==(const Precedence&) const = default;
};

/// All that sets one run of a scenario apart from another.
struct Schedule {
  /// Reads `none`, or faults, precedences and a `seed=N` joined by commas. Throws `InputError`.
  static Schedule parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  std::vector<Fault> faults{};
  /// With one, the run is larger and its timing is shuffled.
  std::optional<std::uint64_t> seed{};
  /// Draws the faults from the seed as the run goes.
  bool random = false;
  /// Where the calls of outside programs leave their usual order.
  std::vector<Precedence> order{};
};

/// One thing that happened in a run. For all but a call, the `CallRecord` is filled in as far as it
/// applies; a `caller` that is empty is the scenario itself.
struct Entry : CallRecord {
  enum class Kind : std::uint8_t {
    call,
    signal,
    accepted,
    outcome,
    /// It strikes the step that `note` names.
    fault,
    /// A program ended with an error that the search did not send it.
    failure,
    /// A call to the outside service in `resource`. Its subject has the method and target as its
    /// name and the body as its text, and `error` has a status from 300 up.
    request,
    /// A program is between two calls.
    wait,
    /// A program ended as a fault asked or made it to.
    exit,
    /// A program ended by itself while work waited for it.
    stop,
  };

  Kind kind = Kind::call;
  StepFault fault = StepFault::none;
  /// A mark's job, a fault's action, a request's idempotency key, or how a program ended.
  std::string note{};
};

/// A step at which a fault could have been set.
struct Opening {
  StepAddress at{};
  std::vector<StepFault> faults{};
  /// What the schedule needs besides.
  std::vector<Precedence> order{};
};

/// How a job's result looks once it is whole.
struct WholeResult {
  /// The different writes that make it, to one blob or entity.
  std::size_t writes = 1;
  /// A hash of the last of them.
  std::size_t last = 0;
  /// Whether their words alone tell them apart, so that times and ids in them need not count.
  bool differ_in_words = false;
  /// The words that only the last has, such as `done`. A whole result has had one of them.
  std::set<std::string> last_words{};
};

/// What a result says, apart from its times and ids.
struct ResultForm {
  std::set<std::string> words{};
  /// How many numbers, times and ids it has.
  std::size_t numbers = 0;
};

/// Those that a job leaves when there is no fault, by the job and the place.
using UsualResults = std::map<std::string, std::map<std::string, std::vector<ResultForm>>>;

/// What a scenario is meant to achieve. A job is a text, followed through messages and blobs.
struct Expectations {
  /// Owed from the start. A text that is listed twice is owed twice.
  std::vector<std::string> jobs{};
  /// Owed only once a `Mark` accepts them.
  std::vector<std::string> offered{};
  /// A job's outcome is a `Mark`, a message on one of these queues that holds it, or a write to a
  /// blob that holds it in its name or content and fits one of these globs on `container/blob`.
  std::vector<std::string> reach_queues{};
  std::vector<std::string> reach_blobs{};
  /// Containers of payloads, which should end with none that nothing refers to.
  std::vector<std::string> empty_containers{};
  /// Beside the queues that end in `-poison`.
  std::vector<std::string> poison_queues{};
  /// If false, a job needs no outcome, and is done once no message holds it.
  bool needs_outcome = true;
  /// A message that is delivered this often is looping; so is a text, at twice as often.
  std::int64_t looping_after = 12;

  /// The queues that a program has been seen to poll.
  std::set<std::string> polled{};

  /// So is a write to an entity that holds it in one of these tables, and a request that holds it
  /// and fits one of these globs on `service/path`.
  std::vector<std::string> reach_tables{};
  std::vector<std::string> reach_calls{};
  /// If false, a GET or HEAD request only asks about a job.
  bool reads_are_outcomes = false;
  /// Other texts that stand for a job, each with its job.
  std::map<std::string, std::string> outputs{};
  bool empty_blobs_count = true;
  /// For the jobs whose result takes several writes.
  std::map<std::string, WholeResult> whole_results{};
  /// For the jobs whose result has several parts, such as a charge and a message: how many come to
  /// each place.
  std::map<std::string, std::map<std::string, std::int64_t>> parts_by_place{};
  /// If true, the outside services put up with a request that comes twice.
  bool calls_may_repeat = false;
  /// If true, whatever holds a job is as good as its usual result, and those are not learnt.
  bool results_may_differ = false;
  UsualResults usual_results{};

  [[nodiscard]] bool is_poison(const std::string& queue) const {
    return queue.ends_with("-poison") || std::ranges::count(poison_queues, queue) != 0;
  }
  /// Whether messages are meant to rest in it.
  [[nodiscard]] bool is_final(const std::string& queue) const {
    return is_poison(queue) ||
           (std::ranges::count(reach_queues, queue) != 0 && !polled.contains(queue));
  }
};

/// All that is known of one run once it has recovered and drained.
struct Run {
  Expectations expect{};
  std::vector<Entry> history{};
  AccountState state{};
  Time ended_at{};
  /// The blobs that are left once housekeeping, such as a sweeper, has had its time.
  std::optional<std::vector<BlobRecord>> blobs_after_housekeeping{};
  /// Why the user's own check failed; empty if it passed.
  std::string broken_check{};

  std::vector<Fault> fired{};
  /// Those after the last fault of the schedule.
  std::vector<Opening> openings{};

  // The rest is of outside programs alone.

  /// Each would turn round two calls whose order matters.
  std::vector<Precedence> races{};
  /// Is the same for runs that differ only in the order of calls that commute.
  std::size_t order_hash = 0;
  /// If true, no message is looping, however often it was delivered.
  bool came_to_rest = false;
  /// Why the run was given up before it could be judged; empty if it was not.
  std::string given_up{};
  /// What would let such a run be judged.
  std::string remedy{};
  /// Why it took real time; empty if it did not.
  std::string real_time{};
  /// How often each program was started again after it had exited by itself.
  std::map<std::string, std::int64_t> restarts{};
};

enum class FindingKind : std::uint8_t {
  lost,
  duplicated,
  stranded,
  orphan_blobs,
  dangling_tickets,
  expired,
  looping,
  poisoned,
  crashed,
  check_failed,
  stopped,
};

inline constexpr auto kFindingNames = std::to_array<std::string_view>(
    {"lost", "duplicated", "stranded", "orphan_blobs", "dangling_tickets", "expired", "looping",
     "poisoned", "crashed", "check_failed", "stopped"});

constexpr std::string_view name_of(FindingKind kind) {
  return kFindingNames.at(static_cast<std::size_t>(kind));
}

/// At-least-once delivery allows for the other kinds, so they are only reported.
constexpr bool is_failure(FindingKind kind, bool exactly_once) {
  if (kind == FindingKind::duplicated) return exactly_once;
  return kind != FindingKind::poisoned && kind != FindingKind::crashed &&
         kind != FindingKind::stopped;
}

struct Finding {
  FindingKind kind{};
  /// The job or blob that it is about; empty if it is about the whole run.
  std::string subject{};
  std::string conclusion{};
  /// An outcome was repeated at an outside service, where no consumer can put that right.
  bool is_outside = false;

  [[nodiscard]] bool fails(bool exactly_once) const {
    return is_outside || is_failure(kind, exactly_once);
  }
};

}  // namespace lazuli::sim
