#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <span>

// What Lazuli and the library that it preloads into a program have agreed on.
namespace lazuli::sim {

/// The environment variable that holds the path of a program's `ClockPage`.
inline constexpr const char* kClockPageVariable = "LAZULI_CLOCK";

/// The name of the page's file, as a memory map shows it.
inline constexpr const char* kClockPageName = "lazuli-clock";

/// Ends a thread's timed wait. The JVM and .NET use other real-time signals.
inline int wake_signal() { return SIGRTMAX - 5; }

/// Memory that Lazuli shares with all the processes of one program. Times are in nanoseconds.
struct ClockPage {
  /// A thread in a timed wait.
  struct Sleeper {
    /// 0 while the place is free.
    std::atomic<std::int32_t> thread;
    std::atomic<std::int32_t> process;
    /// Is set last by the thread, and cleared by whoever ends the wait.
    std::atomic<std::int64_t> deadline;
  };

  /// A port that a program asked for and found taken, and the one that it got.
  struct MovedPort {
    /// 0 while the place is free.
    std::atomic<std::uint16_t> asked;
    std::atomic<std::uint16_t> given;
  };

  /// A Python program can be paused as it imports a module, and copied. Its imports are numbered
  /// from 1.
  struct Start {
    enum class Order : std::uint8_t { go_on, wait, copy };

    /// Lazuli's process. It is cleared once the program does anything that a copy could not share.
    std::atomic<std::int32_t> parent;
    std::atomic<std::uint32_t> imports;
    /// The last so far at which it had no file open.
    std::atomic<std::uint32_t> last_clear_import;
    /// 0 for none.
    std::atomic<std::uint32_t> pause_at;
    /// The program sets `wait`. Lazuli sets the others, and then sends `wake_signal`.
    std::atomic<Order> order;
    /// The process group for a copy, and then its id; -1 if none could be made.
    std::atomic<std::int32_t> group;
    std::atomic<std::int32_t> copy;
  };

  static ClockPage& in(std::span<char> memory) {
    return *reinterpret_cast<ClockPage*>(memory.data());
  }

  void move_port(std::uint16_t asked, std::uint16_t given) {
    for (MovedPort& port : moved_ports) {
      std::uint16_t found = 0;
      if (!port.asked.compare_exchange_strong(found, asked) && found != asked) continue;
      port.given = given;
      return;
    }
  }
  /// `asked`, unless that was moved.
  [[nodiscard]] std::uint16_t port_for(std::uint16_t asked) const {
    for (const MovedPort& port : moved_ports) {
      if (port.asked == asked) return port.given;
    }
    return asked;
  }

  Start start;

  // All from here on is cleared for a copy.

  /// Since 1970, in whole milliseconds. Only Lazuli moves it.
  std::atomic<std::int64_t> now;
  /// How far readings have crept on since it last moved.
  std::atomic<std::int64_t> creep;
  /// The state of the stream that stands in for the system's randomness.
  std::atomic<std::uint64_t> randomness;
  /// Counts writes to files and to outside servers.
  std::atomic<std::uint64_t> effects;
  /// Whether a file was made, removed or opened for writing, or an outside server called.
  std::atomic<bool> has_left_traces;

  /// The IPv4 address on loopback from which it connects to Lazuli, and by which it is known there.
  std::uint32_t address;
  /// Lazuli's own ports on loopback, up to the first 0.
  std::array<std::uint16_t, 512> own_ports;
  std::array<MovedPort, 32> moved_ports;
  /// For each request to an outside server that has no answer yet, when it was sent by the
  /// machine's monotonic clock.
  std::array<std::atomic<std::int64_t>, 61> asked_outside_at;
  /// Likewise while a connection to Lazuli is being made.
  std::atomic<std::int64_t> connecting_since;

  /// A ring of the processes that have joined, so that one is found even if its parent is gone.
  std::atomic<std::uint32_t> joined;
  std::array<std::atomic<std::int32_t>, 1024> processes;

  std::atomic<std::uint32_t> sleepers_used;
  std::array<Sleeper, 32'768> sleepers;
};

}  // namespace lazuli::sim
