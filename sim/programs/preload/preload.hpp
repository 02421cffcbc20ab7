#pragma once

#include <dlfcn.h>

#include <cerrno>
#include <cstdint>
#include <ctime>

#include "sim/programs/clock_page.hpp"

// The library that puts an unmodified program on simulated time, by standing in for functions of
// the C library. It uses nothing of the C++ runtime, and may be called from a signal handler.

/// Defines a function under the C library's name `symbol`, whatever that library's headers make of
/// the name.
#define LAZULI_STAND_IN(result, symbol, parameters)                                   \
  __attribute__((visibility("default"))) result own_##symbol parameters asm(#symbol); \
  result own_##symbol parameters

/// The C library's own function.
#define LAZULI_REAL(symbol) \
  lazuli::sim::preload::next_definition<decltype(&::symbol), [] { return #symbol; }>()

namespace lazuli::sim::preload {

using Nanoseconds = std::int64_t;

inline constexpr Nanoseconds kMillisecond = 1'000'000;
inline constexpr Nanoseconds kSecond = 1'000'000'000;
/// In the year 2223. A wait that long is not timed.
inline constexpr Nanoseconds kForever = 8'000'000'000 * kSecond;

template <class Function, auto name>
Function next_definition() {
  static std::atomic<void*> found;
  if (found.load(std::memory_order_relaxed) == nullptr) found = dlsym(RTLD_NEXT, name());
  return reinterpret_cast<Function>(found.load(std::memory_order_relaxed));
}

/// Null in a process that has lost its way to Lazuli. All then goes to the C library.
ClockPage* page();

/// Makes this process known to Lazuli.
void join();
/// Unlike `getpid`, it does not count as the program learning its id.
pid_t own_process();

/// Pauses a Python program for Lazuli to copy, if this is the import that was chosen.
void before_import();
/// From now on the program cannot be copied.
void end_start();

/// Whether `clock` tells the time, and not the processor's. All such clocks read the same here, so
/// a deadline means the same on each.
bool is_simulated(clockid_t clock);
Nanoseconds now();
Nanoseconds real_monotonic_now();

bool is_valid(const timespec* time);
Nanoseconds nanoseconds_of(const timespec& time);
timespec timespec_of(Nanoseconds time);
inline Nanoseconds after(Nanoseconds duration) {
  return duration >= kForever - now() ? kForever : now() + duration;
}

/// Tells Lazuli, for as long as it lives, that this thread waits for a simulated time. When that
/// has come, a signal interrupts the real wait.
class TimedWait {
 public:
  explicit TimedWait(Nanoseconds deadline);
  TimedWait(const TimedWait&) = delete;
  TimedWait& operator=(const TimedWait&) = delete;
  ~TimedWait();

  [[nodiscard]] bool is_due() const;
  /// The real deadline, on the monotonic clock, for the next try. The signal moves it into the
  /// past, which ends even a wait that the C library resumes by itself.
  const timespec* real_deadline(Nanoseconds bound = kSecond);
  /// The real timeout for the next try.
  [[nodiscard]] timespec real_timeout() const;
  /// Whether a try that failed with `error` was only interrupted by Lazuli's signal.
  bool was_woken(int error);

 private:
  static void on_signal(int);

  Nanoseconds deadline_;
  ClockPage::Sleeper* sleeper_ = nullptr;
  /// The wait that a signal handler interrupted to begin this one.
  TimedWait* outer_;
  timespec real_deadline_{};
  volatile std::sig_atomic_t woken_ = 0;
};

/// Gives 0, or `EINTR` if one of the program's own signals came first.
int sleep_until(Nanoseconds deadline);

/// Fills `bytes` from the program's repeatable stream.
void fill_randomly(void* bytes, std::size_t count);

}  // namespace lazuli::sim::preload
