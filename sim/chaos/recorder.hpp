#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>

#include "emulator/account/call_record.hpp"
#include "lazuli/random.hpp"
#include "lazuli/run.hpp"

namespace lazuli::sim {

/// A step that is about to happen, in a simulated process or a real one.
struct StepView {
  Entry::Kind kind = Entry::Kind::call;
  /// For a call. Otherwise only `client`, `resource` and `item` count.
  CallHead head{};
  Time time{};
  /// A stall shows nothing unless the process holds something that can time out.
  bool can_stall = true;
  /// Whether a crash in the wait after it belongs to this step. An outside program's waits are
  /// steps of their own.
  bool owns_wait = false;
  /// If false, SIGTERM is one more crash at this step, which a search need not try.
  bool heeds_sigterm = true;
};

/// Whether a call is one that an idle program repeats: an empty poll, a look at a count or a
/// listing, or making sure that a queue or container exists.
bool is_routine(Operation operation, bool finds_messages);

inline bool is_poll(Operation operation) {
  return operation == Operation::get_messages || operation == Operation::peek_messages;
}

/// The first time after `after` at which a message shows in a queue that is not final.
std::optional<Time> next_reveal(const AccountState& state, const Expectations& expect, Time after);

/// Keeps a run's history, gives each step its address, and says which fault strikes it.
class Recorder {
 public:
  /// Random schedules stop here, which is below the deliveries that poison a message.
  static constexpr std::size_t kMostRandomFaults = 4;
  /// A run that never goes quiet is ended after this many entries.
  static constexpr std::size_t kLongestHistory = 50'000;

  Recorder(const Schedule& schedule, Run& run);

  StepFault meet(const StepView& step);

  // The parts of `meet`, for a caller that lets time pass between them.

  /// Whether an outage that has begun takes this call too. It is then no step.
  bool is_in_outage(const StepView& step);
  /// Absent for a routine call that the process has made already since it last did any work.
  std::optional<Opening> name(const StepView& step);
  StepFault strike(Opening opening, const StepView& step);

  /// Leaves out routine calls that changed nothing. Says whether it kept the call.
  bool record(CallRecord call);
  /// A fault strikes before its call is read, so a lease call's action and an entity's row are
  /// learnt only now.
  void add_detail(const CallRecord& call);
  Entry& record(Entry::Kind kind, std::string_view process, Time time, std::string note);
  void end_outages_of(std::string_view process);
  /// A process has ended with an error. That is no news if it was sent one that retries cannot
  /// mend.
  void record_failure(std::string_view process, Time time, std::string cause);

  /// Whether the run would never end by itself.
  [[nodiscard]] bool is_endless() const {
    return looping_ || run_->history.size() >= kLongestHistory;
  }

 private:
  struct Outage {
    std::string process;
    std::string_view action;
    std::string resource;
    Time ends_at;
    int tries_left;
  };

  std::string_view action_of(const StepView& step);
  StepFault choose(const Opening& opening);

  const Schedule* schedule_;
  Run* run_;
  Random random_;
  double fault_chance_;
  std::map<std::tuple<std::string, std::string_view, std::string>, std::int64_t> ordinals_;
  std::map<std::string, std::set<std::pair<Operation, std::string>>, std::less<>> routines_;
  std::map<std::pair<std::string, std::string>, std::int64_t> deliveries_;
  std::vector<Outage> outages_;
  std::set<std::string, std::less<>> may_fail_;
  bool looping_ = false;
};

}  // namespace lazuli::sim
