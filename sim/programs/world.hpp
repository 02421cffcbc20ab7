#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "emulator/account/call_record.hpp"
#include "lazuli/emulator.hpp"
#include "sim/programs/addresses.hpp"
#include "sim/programs/held_call.hpp"
#include "sim/programs/timed_program.hpp"

namespace lazuli::sim {

struct HeldCall;

struct WorldOptions {
  Profile profile = kAzure;
  /// The names that programs will be started under. The counters and the records name each as the
  /// client. It is told by its address, or else by its key.
  std::vector<std::string> programs{};
  /// Worlds that follow one another may have the same.
  std::shared_ptr<Addresses> addresses = std::make_shared<Addresses>();
  /// Fixes message ids, and what the programs draw at random.
  std::uint64_t seed = 1;
  /// The clock begins the next time that real time's seconds read this, and not at the next second.
  std::optional<Seconds> start_in_minute{};
  /// Is asked often while the world waits, and may throw to end the wait.
  std::function<void()> check_in{};
  /// Is told of each call that `run_until` is about to let through.
  std::function<void(const HeldCall&)> before_release{};
};

/// An account, a server, and outside programs, all on one clock. The clock moves only when it is
/// told to, and each call waits until it is let through. If a program cannot be put on that clock,
/// the clock keeps to real time. All but `hold` is for one thread.
class World final : private CallObserver {
 public:
  explicit World(WorldOptions options);
  ~World() override;

  /// Do not move its clock. Calls on it are not held.
  Account& account() { return *account_; }
  /// With no name, for a key whose calls are not held.
  [[nodiscard]] std::string connection_string(const std::string& program = {}) const;
  /// In whole milliseconds.
  [[nodiscard]] Time now() const { return now_; }
  /// Why the clock has kept to real time, for good or for a while; empty if it has not.
  [[nodiscard]] const std::string& why_real_time() const { return why_real_time_; }
  [[nodiscard]] bool is_on_real_time() const { return has_stranger_ || is_computing_; }
  /// Whether a program does not follow the clock at all.
  [[nodiscard]] bool has_stranger() const { return has_stranger_; }
  /// Whether real time is only until a program that keeps a processor busy has paused.
  [[nodiscard]] bool is_computing() const { return !has_stranger_ && is_computing_; }

  /// Sets `AZURE_STORAGE_CONNECTION_STRING` and `AzureWebJobsStorage`, unless `launch` does. Throws
  /// `InputError` if it cannot be started.
  void start(const std::string& name, Launch launch, Pausing pausing = {});
  /// Null if it was not started, or has been ended.
  [[nodiscard]] TimedProgram* find(const std::string& name) const;
  /// Whether any program so far has changed a file, or called a server that is not Lazuli's.
  [[nodiscard]] bool has_left_traces() const;
  /// Kills what is left of it. Its held calls stay held.
  void end(const std::string& name);
  void terminate(const std::string& name);
  /// The timers of a paused program do not ring.
  void pause(const std::string& name, bool paused);

  /// Runs until `end`, letting each call through `latency` after it was made, which is at least a
  /// millisecond. Stops early if a program exits, and then gives its name.
  std::string run_until(Time end, Duration latency);
  /// What the account has done since this was last asked.
  std::vector<CallRecord> take_records();

  // The steps of `run_until`, for a caller that has its own ideas.

  /// Waits until all threads of all programs are blocked.
  void let_settle();
  /// The same, and gives the calls that have come.
  std::vector<HeldCall> settle();
  void release(const HeldCall& call, Disturbance disturbance = {});
  /// Ends one timed wait that is due. False if none is.
  bool ring_timer();
  /// Moves the clock to `limit`, or to the next timer if that is sooner. On real time it may move
  /// less.
  void pass_time(Time limit);
  /// Moves it past any timers, as on a machine that was asleep.
  void leap_to(Time time);

  /// For another server of this process that the programs call: it listens on ports from
  /// `addresses` and hands their calls to `hold`, and `catch_up` is as `Server`'s.
  void adopt_server(std::function<bool()> catch_up);
  Addresses& addresses() { return *options_.addresses; }
  void hold(HeldCall call);
  /// The program that calls from this address; empty for any other caller. Safe from any thread.
  [[nodiscard]] std::string_view client_at(std::string_view peer) const override;

 private:
  using RealClock = std::chrono::steady_clock;

  [[nodiscard]] bool disturbs() const override { return true; }
  void disturb(const CallHead& call, Disturbance& disturbance) override;
  void observe(CallRecord call) override;

  [[nodiscard]] std::chrono::nanoseconds processor_time() const;
  bool is_at_rest();
  void wait_for_rest();
  void keep_to_real_time(bool& because, std::string why);
  Time wait_in_real_time(Time limit);
  bool stirs_at_last();

  WorldOptions options_;
  std::mutex mutex_;
  std::condition_variable arrival_;
  /// These two are guarded by `mutex_`.
  std::vector<HeldCall> arrived_;
  std::vector<CallRecord> records_;

  Emulator emulator_;
  Account* account_;
  Server server_;
  std::function<bool()> other_server_;

  Time now_;
  std::map<std::string, std::unique_ptr<TimedProgram>> programs_;
  std::map<std::string, std::uint64_t> lives_;
  std::set<std::string> paused_;
  std::map<std::string, int> calls_held_;
  bool ended_with_traces_ = false;
  /// Whether anything may have woken since all were last seen at rest.
  bool was_stirred_ = false;
  Time last_chance_at_{};
  std::list<std::pair<Time, HeldCall>> in_flight_;

  bool has_stranger_ = false;
  bool is_computing_ = false;
  std::string why_real_time_;
  /// On real time: one moment by both clocks.
  std::pair<Time, RealClock::time_point> anchor_;
};

}  // namespace lazuli::sim
