#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "sim/programs/director.hpp"
#include "sim/programs/services.hpp"
#include "sim/programs/venue.hpp"
#include "sim/programs/world.hpp"

namespace lazuli::sim {

/// One run of outside programs in a world of their own. It does what the director says.
class Supervisor {
 public:
  /// Ends a first run whose clock is ahead of real time, once a program turns out not to follow it.
  struct FoundStranger {};

  /// In the first run, a program that hangs or cannot start is an `InputError`. `interrupted` is
  /// asked often, and makes `run` throw `Interrupted`. With `may_copy`, programs may start as
  /// copies of those on the venue's shelf.
  Supervisor(const ProgramScenario& scenario, const Lessons& lessons, const Schedule& schedule,
             std::function<bool()> interrupted, std::shared_ptr<Venue> venue, bool may_copy);

  Run run();
  [[nodiscard]] Lessons lessons();

 private:
  struct Overdue {};
  struct Ending {
    int status;
    std::string output;
  };

  void check_in() const;
  [[nodiscard]] Launch equip(Launch launch, const std::string& program) const;
  /// Runs a command on real time, with calls that are not held. `what` names it in an error.
  Ending run_aside(const Launch& command, const std::string& what);
  void set_up();
  [[nodiscard]] std::uint64_t effects_of(const std::string& program) const;
  Pausing pausing_for(const Launch& launch);
  void begin(const std::string& program, const Launch& launch);
  void require_known_caller(const CallRecord& call) const;
  void report_to_director();
  /// False once the run is over.
  bool follow(Cue& cue);
  void end(const std::string& program);
  void supervise();

  const ProgramScenario* scenario_;
  bool minds_strangers_;
  std::function<bool()> interrupted_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::vector<std::string> names_;
  std::shared_ptr<Venue> venue_;
  bool is_first_run_;
  bool may_copy_;
  /// Whether a program has been started.
  bool has_begun_ = false;
  PlacesToPause places_to_pause_;
  World world_;
  Services services_;
  Director director_;
  /// Of the scenario's last program, once it has ended.
  std::string last_output_;
};

}  // namespace lazuli::sim
