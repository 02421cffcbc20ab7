// Joining Lazuli's clock, and reading it.

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "sim/programs/preload/preload.hpp"

namespace lazuli::sim::preload {
namespace {

// Readings creep on within their millisecond, since programs divide by the time between two. They
// never leave it, so how often the clock was read changes no deadline.
constexpr Nanoseconds kCreep = 1000;
constexpr Nanoseconds kMostCreep = 400'000;

// A thread that reads the clock in a loop may be waiting for it to move, as .NET does when it times
// its own instructions. Its readings creep faster, and once the millisecond is used up it sleeps.
constexpr int kReadingsOfALoop = 6;
constexpr Nanoseconds kCreepInALoop = 5000;
constexpr Nanoseconds kMostCreepInALoop = 980'000;
/// After this many it surely is waiting, and its sleeps grow.
constexpr int kReadingsOfASpin = 100'000;
constexpr Nanoseconds kLongestNap = 20 * kMillisecond;

std::atomic<ClockPage*> shared_page;
std::atomic<bool> has_looked;

/// A thread's readings in a row from one depth of its stack, with no wait between them.
struct Loop {
  const void* frame = nullptr;
  std::int64_t readings = 0;
};
thread_local Loop loop;
thread_local TimedWait* current_wait;

void find_page() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): it runs before the program does.
  const char* path = std::getenv(kClockPageVariable);
  const int file = path == nullptr ? -1 : open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return;
  void* memory = mmap(nullptr, sizeof(ClockPage), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED) return;
  shared_page = static_cast<ClockPage*>(memory);
  join();
}

__attribute__((constructor)) void on_load() {
  has_looked = has_looked && shared_page != nullptr;
  if (page() != nullptr) pthread_atfork(nullptr, nullptr, join);
}

void nap() {
  const Loop going_on = loop;
  const Nanoseconds length = (loop.readings - kReadingsOfASpin) * kCreep;
  const int error = errno;
  sleep_until(page()->now + std::clamp(length, kMillisecond, kLongestNap));
  errno = error;
  loop = going_on;
}

timespec read_clock() {
  const void* frame = __builtin_frame_address(0);
  loop = {.frame = frame, .readings = loop.frame == frame ? loop.readings + 1 : 1};
  std::atomic<Nanoseconds>& creep = page()->creep;
  if (loop.readings < kReadingsOfALoop) {
    if (creep < kMostCreep) creep += kCreep;
  } else if (creep < kMostCreepInALoop) {
    creep += kCreepInALoop;
  } else {
    nap();
  }
  return timespec_of(now());
}

ClockPage::Sleeper* take_place(ClockPage& shared) {
  const std::int32_t thread = gettid();
  for (std::uint32_t place = 0; place < shared.sleepers.size(); ++place) {
    std::int32_t free = 0;
    if (!shared.sleepers[place].thread.compare_exchange_strong(free, thread)) continue;
    std::uint32_t used = shared.sleepers_used;
    while (used <= place && !shared.sleepers_used.compare_exchange_weak(used, place + 1)) {
    }
    return &shared.sleepers[place];
  }
  std::abort();
}

}  // namespace

void join() {
  ClockPage& shared = *shared_page;
  shared.processes[shared.joined++ % shared.processes.size()] = own_process();
}

ClockPage* page() {
  // Another library's constructor may ask before this one's has run.
  if (!has_looked.load(std::memory_order_relaxed) && !has_looked.exchange(true)) find_page();
  return shared_page.load(std::memory_order_relaxed);
}

bool is_simulated(clockid_t clock) {
  return page() != nullptr && clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID &&
         clock != CLOCK_THREAD_CPUTIME_ID;
}

Nanoseconds now() {
  const Nanoseconds standing = page()->now;
  return standing + kCreep + std::min(page()->creep.load(), kMostCreepInALoop + kCreepInALoop);
}

Nanoseconds real_monotonic_now() {
  timespec time{};
  LAZULI_REAL(clock_gettime)(CLOCK_MONOTONIC, &time);
  return nanoseconds_of(time);
}

bool is_valid(const timespec* time) {
  return time != nullptr && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < kSecond;
}

Nanoseconds nanoseconds_of(const timespec& time) {
  return time.tv_sec >= kForever / kSecond ? kForever : (time.tv_sec * kSecond) + time.tv_nsec;
}

timespec timespec_of(Nanoseconds time) {
  return {.tv_sec = time / kSecond, .tv_nsec = time % kSecond};
}

TimedWait::TimedWait(Nanoseconds deadline) : deadline_(deadline), outer_(current_wait) {
  current_wait = this;
  if (is_due() || deadline >= kForever) return;
  loop = {};
  // Each time, since runtimes block and reset signals wholesale.
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  sigaction(wake_signal(), &action, nullptr);
  sigaddset(&action.sa_mask, wake_signal());
  pthread_sigmask(SIG_UNBLOCK, &action.sa_mask, nullptr);
  sleeper_ = take_place(*page());
  sleeper_->process = own_process();
  sleeper_->deadline = deadline;
}

TimedWait::~TimedWait() {
  current_wait = outer_;
  if (sleeper_ == nullptr) return;
  sleeper_->deadline = 0;
  sleeper_->thread = 0;
}

void TimedWait::on_signal(int) {
  for (TimedWait* wait = current_wait; wait != nullptr; wait = wait->outer_) {
    wait->real_deadline_ = {};
    wait->woken_ = 1;
  }
}

bool TimedWait::is_due() const { return deadline_ <= now(); }

// A try is bounded, in case the signal came just before it began.
timespec TimedWait::real_timeout() const { return {.tv_sec = is_due() ? 0 : 1, .tv_nsec = 0}; }

const timespec* TimedWait::real_deadline(Nanoseconds bound) {
  real_deadline_ = timespec_of(real_monotonic_now() + bound);
  if (is_due()) real_deadline_ = {};
  return &real_deadline_;
}

bool TimedWait::was_woken(int error) {
  const bool woken = woken_ != 0;
  woken_ = 0;
  return woken && error == EINTR;
}

LAZULI_STAND_IN(int, clock_gettime, (clockid_t clock, timespec* time)) {
  if (!is_simulated(clock)) return LAZULI_REAL(clock_gettime)(clock, time);
  *time = read_clock();
  return 0;
}

LAZULI_STAND_IN(int, gettimeofday, (timeval * time, void* zone)) {
  if (page() == nullptr || time == nullptr) return LAZULI_REAL(gettimeofday)(time, zone);
  const timespec reading = read_clock();
  *time = {.tv_sec = reading.tv_sec, .tv_usec = reading.tv_nsec / 1000};
  return 0;
}

LAZULI_STAND_IN(time_t, time, (time_t* into)) {
  if (page() == nullptr) return LAZULI_REAL(time)(into);
  const time_t seconds = read_clock().tv_sec;
  if (into != nullptr) *into = seconds;
  return seconds;
}

LAZULI_STAND_IN(int, timespec_get, (timespec * time, int base)) {
  if (page() == nullptr) return LAZULI_REAL(timespec_get)(time, base);
  *time = read_clock();
  return base;
}

}  // namespace lazuli::sim::preload
