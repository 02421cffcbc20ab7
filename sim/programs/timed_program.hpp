#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/os/process_tree.hpp"
#include "sim/programs/paused_program.hpp"

namespace lazuli::sim {

struct ClockPage;

/// One life of an outside program, with its children, on a clock that moves only when it is told
/// to. It ends with this object.
class TimedProgram {
 public:
  struct Ports {
    /// The IPv4 address from which it is to call Lazuli.
    std::uint32_t address = 0;
    /// Lazuli's.
    std::vector<std::uint16_t> own{};
    /// Where the run's other programs listen, by the port that they asked for and found taken.
    std::map<std::uint16_t, std::uint16_t> moved{};
  };

  /// Throws `InputError` if it cannot be started.
  TimedProgram(Birth birth, Ports ports, Pausing pausing);
  TimedProgram(const TimedProgram&) = delete;
  TimedProgram& operator=(const TimedProgram&) = delete;
  ~TimedProgram();

  /// As `ProcessTree::is_asleep`. A program that awaits an outside server's answer is not asleep.
  bool is_asleep();
  [[nodiscard]] bool is_surely_asleep() const { return tree_.is_surely_asleep(); }
  [[nodiscard]] std::chrono::nanoseconds processor_time() const { return tree_.processor_time(); }
  /// While it is asleep: the name of a new process that does not follow the clock, if there is one.
  std::string stranger();

  /// From now on it may hear from others, so it is not to pause any more.
  void note_started();
  /// The last import in its start at which it could have been paused; 0 if there was none.
  [[nodiscard]] std::uint32_t last_clear_import() const;
  [[nodiscard]] bool has_left_traces() const;

  void set_time(Time now);
  /// When the first of its timed waits ends; `kNever` if it has none.
  [[nodiscard]] Time next_timer() const;
  /// Ends that wait.
  void ring_timer();

  /// Sends SIGTERM, or kills a program that has no handler for it.
  void terminate();
  [[nodiscard]] bool heeds_sigterm() const { return !tree_.ready_for_sigterm().empty(); }
  /// Changes when it has written to a file or to an outside server.
  [[nodiscard]] std::uint64_t effects() const;
  /// As in `Ports`.
  [[nodiscard]] std::map<std::uint16_t, std::uint16_t> moved_ports() const;
  std::optional<int> exit_status() { return child_->poll(); }
  [[nodiscard]] const std::string& output() const { return child_->output(); }

 private:
  void fill_page();
  void start_afresh();
  void start_from(PausedProgram& paused);
  void answer_pause();
  void find_joiners();

  Birth birth_;
  Ports ports_;
  Pausing pausing_;
  std::shared_ptr<MemoryFile> memory_;
  ClockPage* page_ = nullptr;
  std::unique_ptr<Child> child_;
  ProcessTree tree_;
  std::uint32_t joined_ = 0;
};

}  // namespace lazuli::sim
