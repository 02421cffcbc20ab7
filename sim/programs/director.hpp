#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "sim/programs/cast.hpp"
#include "sim/programs/races.hpp"
#include "sim/programs/referee.hpp"

namespace lazuli::sim {

/// What is to be done next.
struct Cue {
  enum class Kind : std::uint8_t {
    start,
    kill,
    terminate,
    pause,
    resume,
    release,
    /// Until `time`, or the next timer.
    wait,
    /// To `time`, past any timers.
    leap,
    finish,
  };

  Kind kind{};
  std::string program{};
  const Launch* launch = nullptr;
  std::optional<HeldCall> call{};
  Disturbance disturbance{};
  Time time{};
};

/// How things stand, with all programs at rest and no timer due.
struct Sight {
  Time now{};
  Pace pace = Pace::simulated;
  /// Of a running program: when its next timer rings, and a number that changes whenever it has an
  /// effect outside storage.
  std::function<Time(const std::string& program)> next_timer{};
  std::function<std::uint64_t(const std::string& program)> effects{};
  /// Whether SIGTERM would do anything but kill it.
  std::function<bool(const std::string& program)> heeds_sigterm = [](const std::string&) {
    return true;
  };
};

/// Decides all that happens in one run of outside programs: which call goes through next, which
/// fault strikes, when time passes and when the run is over. It does no I/O and reads no clock.
class Director {
 public:
  Director(const ProgramScenario& scenario, const Lessons& lessons, const Schedule& schedule,
           Time start);

  void note_arrival(HeldCall call, Time now);
  /// A call has been answered. With no caller of the scenario's, it is the set-up.
  void note_call(Entry call);
  /// Whether `note_state` is due.
  [[nodiscard]] bool wants_state() const { return is_state_stale_; }
  void note_state(AccountState state, Time now);
  void note_exit(const std::string& program, int status, const std::string& output, Time now);
  void note_timer() { referee_.note_effort(1); }

  std::vector<Cue> next(const Sight& sight);

  /// Once it has said to finish. `output` is that of the scenario's last program.
  Run take_run(const std::string& output);
  [[nodiscard]] Lessons lessons();

 private:
  struct Pending {
    enum class Stage : std::uint8_t { sent, slowed, named, struck };

    HeldCall call;
    Player* player;
    Time due;
    std::size_t arrived_after;
    Stage stage = Stage::sent;
    /// Once it is named; absent if it is no step.
    std::optional<Opening> step{};
  };
  using Place = std::list<Pending>::iterator;

  // In director.cpp: the programs, and the passing of time.
  void tend(Player& player);
  void watch_waits(Player& player);
  void crash(Player& player);
  void terminate(Player& player);
  void stall(Player& player);
  /// Puts off the run's end if a program is in the middle of a long sleep.
  bool awaits_sleeper();
  void pass_time();
  void finish();
  [[nodiscard]] Time held_until(const Player& player) const;

  // In director_calls.cpp: the calls.
  [[nodiscard]] Time next_turn(Time after) const;
  [[nodiscard]] StepView view_of(const Pending& pending) const;
  [[nodiscard]] Duration slowness_for(const Pending& pending, const StepView& view) const;
  [[nodiscard]] bool must_give_way(const Pending& pending) const;
  void hurry_idlers();
  void note_work(Player& player);
  /// False if the call is not to go through yet.
  bool name(Pending& pending);
  void let_one_through();
  void strike(Place pending, StepFault fault);
  void release(Place pending, Disturbance disturbance = {});

  const ProgramScenario* scenario_;
  const Schedule* schedule_;
  bool is_first_run_;
  int sleeps_awaited_ = 0;
  Run run_;
  Recorder recorder_;
  Cast cast_;
  Referee referee_;
  Random jitter_;

  Sight sight_;
  std::vector<Cue> cues_;
  std::list<Pending> pending_;
  std::vector<Passage> passages_;
  bool is_state_stale_ = true;
  /// When the next hidden message comes back.
  Time reveal_ = kNever;
};

}  // namespace lazuli::sim
