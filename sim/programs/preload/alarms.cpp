// Timers that the kernel would run: `alarm`, `setitimer` and timer descriptors. A thread of the
// library's own waits for them, from the first time that one is set.

#include <poll.h>
#include <pthread.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "sim/programs/preload/preload.hpp"

namespace lazuli::sim::preload {
namespace {

/// In place of a descriptor, for the timer that sends SIGALRM.
constexpr int kAlarm = -1;

struct Timer {
  int file;
  /// 0 if it is not set.
  Nanoseconds deadline;
  Nanoseconds interval;
};

struct Timers {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
  bool is_watched = false;
  std::array<Timer, 1024> all{};
};
Timers timers;

__attribute__((constructor)) void forget_timers_in_children() {
  pthread_atfork(nullptr, nullptr, [] { timers = {}; });
}

void ring(Timer& timer) {
  timer.deadline = timer.interval == 0 ? 0 : std::max(timer.deadline + timer.interval, now() + 1);
  if (timer.file == kAlarm) {
    kill(own_process(), SIGALRM);
    return;
  }
  itimerspec setting{.it_interval = {}, .it_value = timespec_of(1)};
  if (LAZULI_REAL(timerfd_settime)(timer.file, 0, &setting, nullptr) != 0) timer.deadline = 0;
  // The program must not seem to be at rest before the kernel has woken it.
  const Nanoseconds surely_rung = real_monotonic_now() + (kMillisecond / 10);
  for (pollfd file{.fd = timer.file, .events = POLLIN, .revents = 0};
       poll(&file, 1, 0) == 0 && real_monotonic_now() < surely_rung;) {
  }
}

void* watch(void*) {
  pthread_mutex_lock(&timers.mutex);
  while (true) {
    Nanoseconds next = kForever;
    for (Timer& timer : timers.all) {
      if (timer.deadline != 0 && timer.deadline <= now()) ring(timer);
      if (timer.deadline != 0) next = std::min(next, timer.deadline);
    }
    const timespec deadline = timespec_of(next);
    pthread_cond_timedwait(&timers.changed, &timers.mutex, &deadline);
  }
}

/// Gives the setting that it replaces.
itimerspec set_timer(int file, const itimerspec& setting, bool is_absolute) {
  // The watcher inherits the mask, and no handler can come back here while the lock is held.
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  pthread_mutex_lock(&timers.mutex);
  auto* timer = std::ranges::find(timers.all, file, &Timer::file);
  if (timer == timers.all.end()) timer = std::ranges::min_element(timers.all, {}, &Timer::deadline);
  const itimerspec old{
      .it_interval = timespec_of(timer->interval),
      .it_value = timespec_of(
          timer->deadline == 0 ? 0 : std::max<Nanoseconds>(timer->deadline - now(), 1))};
  const Nanoseconds value = nanoseconds_of(setting.it_value);
  *timer = {.file = file,
            .deadline = value == 0 || is_absolute ? value : after(value),
            .interval = nanoseconds_of(setting.it_interval)};
  if (pthread_t watcher{}; value != 0 && !timers.is_watched)
    timers.is_watched = pthread_create(&watcher, nullptr, watch, nullptr) == 0;
  pthread_cond_signal(&timers.changed);
  pthread_mutex_unlock(&timers.mutex);
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  return old;
}

timespec widened(timeval time) { return {.tv_sec = time.tv_sec, .tv_nsec = time.tv_usec * 1000}; }
timeval narrowed(timespec time) { return {.tv_sec = time.tv_sec, .tv_usec = time.tv_nsec / 1000}; }

}  // namespace

LAZULI_STAND_IN(int, timerfd_settime,
                (int file, int flags, const itimerspec* setting, itimerspec* old)) {
  if (page() == nullptr || setting == nullptr || !is_valid(&setting->it_value))
    return LAZULI_REAL(timerfd_settime)(file, flags, setting, old);
  const itimerspec unset{};
  if (LAZULI_REAL(timerfd_settime)(file, 0, &unset, nullptr) != 0) return -1;
  const itimerspec before = set_timer(file, *setting, (flags & TFD_TIMER_ABSTIME) != 0);
  if (old != nullptr) *old = before;
  return 0;
}

LAZULI_STAND_IN(int, setitimer, (int which, const itimerval* setting, itimerval* old)) {
  if (page() == nullptr || which != ITIMER_REAL || setting == nullptr)
    return LAZULI_REAL(setitimer)(which, setting, old);
  const itimerspec before = set_timer(
      kAlarm,
      {.it_interval = widened(setting->it_interval), .it_value = widened(setting->it_value)},
      false);
  if (old != nullptr)
    *old = {.it_interval = narrowed(before.it_interval), .it_value = narrowed(before.it_value)};
  return 0;
}

LAZULI_STAND_IN(unsigned, alarm, (unsigned seconds)) {
  const itimerval setting{.it_interval = {}, .it_value = {.tv_sec = seconds, .tv_usec = 0}};
  itimerval old{};
  own_setitimer(ITIMER_REAL, &setting, &old);
  return static_cast<unsigned>(old.it_value.tv_sec + (old.it_value.tv_usec == 0 ? 0 : 1));
}

}  // namespace lazuli::sim::preload
