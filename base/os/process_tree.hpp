#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lazuli {

/// Some processes and all their descendants, as the kernel sees them.
class ProcessTree {
 public:
  ProcessTree();

  void add(pid_t process);

  /// Whether each thread was blocked, or just looking whether it has to be, when its turn came.
  bool is_asleep();
  /// After `is_asleep`: whether each was really off the processors' queues. If `processor_time` is
  /// the same before and after, they all were at once.
  [[nodiscard]] bool is_surely_asleep() const;
  [[nodiscard]] std::chrono::nanoseconds processor_time() const;

  /// The living processes that have begun, or begun another program, since this was last asked.
  std::vector<pid_t> take_newcomers();
  [[nodiscard]] std::string name_of(pid_t process) const { return processes_.at(process).name; }
  /// The files that a process has mapped, a line each.
  static std::string memory_map_of(pid_t process);
  /// The first bytes of the program that a process runs.
  static std::string program_head_of(pid_t process);

  /// Whether a fork of it would lack nothing, and share nothing with it but its standard streams
  /// and the mapped file `shared`.
  static bool is_self_contained(pid_t process, std::string_view shared);

  /// False if the thread is gone, or its process is not in the tree.
  [[nodiscard]] bool signal_thread(pid_t process, pid_t thread, int signal) const;
  /// The processes that catch, block or ignore it.
  [[nodiscard]] std::vector<pid_t> ready_for_sigterm() const;
  /// Sends SIGTERM to the highest processes that are ready for it, so that a shell in front of a
  /// program does not swallow it. False if none is.
  bool terminate();
  /// Returns once none of them can do any more.
  void kill();

 private:
  /// A file under /proc that is read again and again.
  class Gauge {
   public:
    explicit Gauge(const std::string& path);
    Gauge(const Gauge&) = delete;
    Gauge& operator=(const Gauge&) = delete;
    ~Gauge();
    /// Empty once its thread is gone.
    [[nodiscard]] std::string_view read(std::span<char> buffer) const;

   private:
    int descriptor_;
  };

  struct Thread {
    explicit Thread(const std::string& folder)
        : status(folder + "/stat"), call(folder + "/syscall"), children(folder + "/children") {}
    Gauge status;
    Gauge call;
    Gauge children;
  };

  struct Process {
    std::map<pid_t, Thread> threads;
    /// The last that was found awake, which is the likeliest to be so still.
    pid_t busiest = 0;
    clockid_t clock{};
    std::string name;
    bool is_new = true;
    bool has_ended = false;
  };

  static void list_threads(pid_t id, Process& process);
  bool is_asleep(pid_t id, Process& process, pid_t thread);

  std::map<pid_t, Process> processes_;
};

}  // namespace lazuli
