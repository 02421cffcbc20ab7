// Pausing a Python program late in its start, so that a run can begin with a copy. The other
// runtimes have threads from the first, which a copy would lack.

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/programs/preload/preload.hpp"

namespace lazuli::sim::preload {
namespace {

using Order = ClockPage::Start::Order;

/// Lazuli looks closer. This is only to choose among hundreds of imports.
bool seems_to_have_no_file_open() {
  constexpr int kFilesTried = 16;
  for (int file = STDERR_FILENO + 1; file < kFilesTried; ++file) {
    if (fcntl(file, F_GETFD) >= 0) return false;
  }
  return true;
}

/// The first process of a program that can still be copied.
bool is_starting() {
  return page() != nullptr && page()->start.parent != 0 && getppid() == page()->start.parent;
}

// As `fork` without its handlers, which would tell the program, and with Lazuli as the parent.
long fork_unnoticed(pid_t* thread_id) {
  // The last two arguments change places between processors.
  return LAZULI_REAL(syscall)(SYS_clone,
                              CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD,
                              nullptr, nullptr, thread_id, thread_id);
}

/// Returns in each copy, and in the original if it is told to go on.
void wait_for_orders(ClockPage::Start& start, pid_t* thread_id) {
  sigset_t wake;
  sigemptyset(&wake);
  sigaddset(&wake, wake_signal());
  while (true) {
    start.order = Order::wait;
    while (sigwaitinfo(&wake, nullptr) < 0 || start.order == Order::wait) {
    }
    if (start.order == Order::go_on) return;
    const long copy = fork_unnoticed(thread_id);
    if (copy == 0) {
      setpgid(0, start.group);
      return join();
    }
    start.copy = static_cast<pid_t>(copy);
  }
}

}  // namespace

pid_t own_process() { return LAZULI_REAL(getpid)(); }

void before_import() {
  pid_t* thread_id = nullptr;
  if (!is_starting() || prctl(PR_GET_TID_ADDRESS, &thread_id) != 0) return;
  ClockPage::Start& start = page()->start;
  const std::uint32_t number = ++start.imports;
  if (start.pause_at == 0 && seems_to_have_no_file_open()) start.last_clear_import = number;
  if (number != start.pause_at) return;
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  wait_for_orders(start, thread_id);
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
}

void end_start() {
  if (page() != nullptr) page()->start.parent = 0;
}

// A copy has another id, so the program must not know the first.
LAZULI_STAND_IN(pid_t, getpid, ()) {
  if (is_starting()) end_start();
  return own_process();
}

LAZULI_STAND_IN(int, pthread_create,
                (pthread_t * thread, const pthread_attr_t* attributes, void* (*work)(void*),
                 void* argument)) {
  if (is_starting()) end_start();
  return LAZULI_REAL(pthread_create)(thread, attributes, work, argument);
}

}  // namespace lazuli::sim::preload
