#include "base/os/system.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <thread>

namespace lazuli {
namespace {

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set{};
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

}  // namespace

std::uint64_t usable_memory() {
  auto room = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (std::uint64_t container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container)
    room = std::min(room, container);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      room = std::min<std::uint64_t>(room, limit.rlim_cur);
  }
  return room;
}

const std::string& boot_id() {
  static const auto* const id = [] {
    auto* text = new std::string;  // A store that closes as the process ends still asks for it.
    std::ifstream("/proc/sys/kernel/random/boot_id") >> *text;
    return text;
  }();
  return *id;
}

void allow_many_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

bool has_peer_closed(int socket) {
  pollfd watch{.fd = socket, .events = POLLRDHUP, .revents = 0};
  return poll(&watch, 1, 0) > 0;
}

void hang_up(int socket) { shutdown(socket, SHUT_RDWR); }

bool sockets_change_loops() { return true; }

bool listeners_reuse_addresses() { return true; }

void block_signals_on_this_thread() {
  sigset_t all{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

void hold_stop_signals() {
  const sigset_t held = set_of({SIGINT, SIGTERM, SIGPIPE, SIGXFSZ});
  pthread_sigmask(SIG_BLOCK, &held, nullptr);
}

void wait_for_stop_signal() {
  const sigset_t stops = set_of({SIGINT, SIGTERM});
  int signal = 0;
  sigwait(&stops, &signal);
}

void stop_at_end_of_input() {
  std::thread([] {
    block_signals_on_this_thread();
    for (char byte = 0; read(STDIN_FILENO, &byte, 1) > 0;) continue;
    kill(getpid(), SIGTERM);
  }).detach();
}

}  // namespace lazuli
