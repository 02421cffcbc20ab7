#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/chaos/recorder.hpp"
#include "sim/programs/lessons.hpp"
#include "sim/programs/repeats.hpp"
#include "sim/programs/scenario.hpp"

namespace lazuli::sim {

/// One of a scenario's programs, or the spare copy that takes over when it stalls.
struct Player {
  enum class State : std::uint8_t { in_reserve, due, running, finished, abandoned };

  /// What ends with each exit or crash.
  struct Life {
    bool has_called = false;
    bool last_poll_found_work = false;
    bool has_lease = false;
    bool was_struck = false;
    /// The ids of the messages that it has taken and not deleted.
    std::set<std::string> held{};
    Repeats repeats{};
    /// The calls that it has made since the last work of anyone's.
    std::int64_t idle_calls = 0;
    /// The end of its grace period, and of its stall.
    Time kill_at = kNever;
    Time resume_at = kNever;
    /// When it will have waited long enough, since a step or an effect, for that to be a step.
    Time wait_at = kNever;
    /// Of its last call, or its start.
    Time heard_at{};
    std::optional<std::uint64_t> effects{};
    int effects_followed = 0;
  };

  const ProgramSpec* spec = nullptr;
  std::string name{};
  State state = State::due;
  Time start_at{};
  Role role{};
  Life life{};
  bool has_exited_by_itself = false;
  bool has_ever_called = false;
  /// The gist of what it printed before it last exited.
  std::string last_words{};
  /// The count of changes to queues when it last started, and its failures since one.
  std::uint64_t started_at_change = 0;
  int fruitless_failures = 0;

  [[nodiscard]] bool is_stalled() const { return life.resume_at != kNever; }
};

/// Who plays in a run, and when each is started again: what a process supervisor would do.
class Cast {
 public:
  /// The names of a scenario's players.
  static std::vector<std::string> names_in(const ProgramScenario& scenario);

  /// With `all_join_in`, the spare copies of workers run from the start.
  Cast(const ProgramScenario& scenario, const Lessons& lessons, Run& run, Recorder& recorder,
       bool all_join_in);

  std::vector<Player>& players() { return players_; }
  /// Null if there is none.
  Player* find(const std::string& name);

  /// Is told of each call that reached storage or a service.
  void note_call(Player& player, const Entry& call);
  /// A message has come, gone or become visible.
  void note_change() { ++changes_; }
  void note_start(Player& player, Time now);
  void note_crash(Player& player, Time now);
  /// In the first run, throws `InputError` if the program cannot work at all.
  void note_exit(Player& player, int status, const std::string& output, Time now);
  /// Calls back the workers that have exited, if there is work for them.
  void call_back(Time now);
  /// Has a spare copy start at `time`, unless another player would take over.
  void cover_for(const Player& stalled, Time time);
  /// Why a spare copy that was started never got to storage; empty if none was, or it did.
  [[nodiscard]] std::string why_no_takeover() const;
  /// After the first run. Throws `InputError` if no program has made a call.
  void require_a_caller(const std::string& output) const;

  /// Whether a message waits that it would take.
  [[nodiscard]] bool has_work(const Player& player, Time now) const;

 private:
  void note_failure(Player& player, int status, const std::string& output, Time now);

  const ProgramScenario* scenario_;
  bool is_first_run_;
  Run* run_;
  Recorder* recorder_;
  std::vector<Player> players_;
  std::uint64_t changes_ = 0;
};

}  // namespace lazuli::sim
