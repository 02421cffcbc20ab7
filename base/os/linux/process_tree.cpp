#include "base/os/process_tree.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>
#include <thread>

#include "base/text/text.hpp"

namespace lazuli {
namespace {

/// Each thread takes three.
constexpr rlim_t kDescriptorsWanted = 16'384;

std::string folder_of(pid_t process) { return "/proc/" + std::to_string(process); }

std::string text_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return std::move(text).str();
}

/// A line of /proc/PID/stat, as proc(5) has it.
struct Status {
  explicit Status(std::string_view line) {
    const std::size_t name_end = line.rfind(')');
    name = cut(line.substr(0, name_end), '(').second;
    std::string_view rest = line.substr(name_end + 2);
    state = rest.front();
    for (int field = 3; field < 20; ++field) rest = cut(rest, ' ').second;
    threads = parse_number<std::size_t>(cut(rest, ' ').first).value_or(0);
  }

  std::string_view name;
  char state;
  std::size_t threads;
};

/// A number from /proc/PID/status.
std::uint64_t field_of(const std::string& status, const std::string& name, int base) {
  const std::size_t place = status.find("\n" + name + ":");
  return place == std::string::npos
             ? 0
             : std::stoull(status.substr(place + name.size() + 2), nullptr, base);
}

}  // namespace

ProcessTree::Gauge::Gauge(const std::string& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0 && (errno == EMFILE || errno == ENFILE))
    throw std::system_error(errno, std::generic_category(), "cannot watch a program's threads");
}

ProcessTree::Gauge::~Gauge() { close(descriptor_); }

std::string_view ProcessTree::Gauge::read(std::span<char> buffer) const {
  const ssize_t size = pread(descriptor_, buffer.data(), buffer.size(), 0);
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

ProcessTree::ProcessTree() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, kDescriptorsWanted));
  setrlimit(RLIMIT_NOFILE, &limit);
}

void ProcessTree::add(pid_t process) {
  clockid_t clock{};
  if (process <= 0 || processes_.contains(process) || clock_getcpuclockid(process, &clock) != 0)
    return;
  processes_[process].clock = clock;
  list_threads(process, processes_[process]);
}

void ProcessTree::list_threads(pid_t id, Process& process) {
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(folder_of(id) + "/task", gone), end;
       thread != end; thread.increment(gone)) {
    process.threads.try_emplace(std::stoi(thread->path().filename()), thread->path());
  }
}

bool ProcessTree::is_asleep(pid_t id, Process& process, pid_t thread) {
  std::array<char, 4096> buffer;
  const Thread& gauges = process.threads.at(thread);
  const std::string_view line = gauges.status.read(buffer);
  if (line.empty()) {
    process.threads.erase(thread);
    return false;
  }
  const Status status(line);
  // A wait for the disk, which is D, ends by itself.
  if (std::string_view("SZTt").find(status.state) == std::string_view::npos) {
    process.busiest = thread;
    return false;
  }
  if (status.threads > process.threads.size()) {
    list_threads(id, process);
    return false;
  }
  if (thread == id) {
    process.has_ended = status.state == 'Z' && status.threads <= 1;
    process.is_new = process.is_new || process.name != status.name;
    process.name = status.name;
  }
  const std::size_t known = processes_.size();
  for (const std::string_view child : split_list(gauges.children.read(buffer), ' '))
    add(parse_number<pid_t>(child).value_or(0));
  return processes_.size() == known;
}

bool ProcessTree::is_asleep() {
  std::erase_if(processes_, [](const auto& entry) { return entry.second.threads.empty(); });
  for (auto& [id, process] : processes_) {
    const pid_t busiest = process.busiest;
    if (process.threads.contains(busiest) && !is_asleep(id, process, busiest)) return false;
    for (const auto& thread : process.threads) {
      if (thread.first != busiest && !is_asleep(id, process, thread.first)) return false;
    }
  }
  return true;
}

// A thread shows as S from just before it looks whether it has to wait, and can be preempted there.
// To tell its system call, the kernel makes sure that it has left the run queue.
bool ProcessTree::is_surely_asleep() const {
  std::array<char, 256> buffer;
  for (const auto& [id, process] : processes_) {
    for (const auto& [thread, gauges] : process.threads) {
      if (gauges.call.read(buffer).starts_with("running")) return false;
    }
  }
  return true;
}

std::chrono::nanoseconds ProcessTree::processor_time() const {
  std::chrono::nanoseconds total{};
  for (const auto& [id, process] : processes_) {
    timespec time{};
    clock_gettime(process.clock, &time);
    total += std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
  }
  return total;
}

std::vector<pid_t> ProcessTree::take_newcomers() {
  std::vector<pid_t> newcomers;
  for (auto& [id, process] : processes_) {
    if (std::exchange(process.is_new, false) && !process.has_ended) newcomers.push_back(id);
  }
  return newcomers;
}

std::string ProcessTree::memory_map_of(pid_t process) {
  return text_of(folder_of(process) + "/maps");
}

std::string ProcessTree::program_head_of(pid_t process) {
  std::array<char, 8192> buffer;
  return std::string(Gauge(folder_of(process) + "/exe").read(buffer));
}

bool ProcessTree::is_self_contained(pid_t process, std::string_view shared) {
  const std::string folder = folder_of(process);
  std::error_code gone;
  const std::string map = memory_map_of(process);
  const auto is_shared = [&](std::string_view line) {
    return line.find(" rw-s ") != std::string_view::npos &&
           line.find(shared) == std::string_view::npos;
  };
  return field_of(text_of(folder + "/status"), "Threads", 10) == 1 && getpgid(process) != process &&
         text_of(folder + "/task/" + std::to_string(process) + "/children").empty() &&
         std::distance(std::filesystem::directory_iterator(folder + "/fd", gone), {}) == 3 &&
         std::ranges::none_of(split_list(map, '\n'), is_shared);
}

bool ProcessTree::signal_thread(pid_t process, pid_t thread, int signal) const {
  return processes_.contains(process) && tgkill(process, thread, signal) == 0;
}

std::vector<pid_t> ProcessTree::ready_for_sigterm() const {
  std::vector<pid_t> ready;
  for (const auto& [id, process] : processes_) {
    const std::string status = text_of(folder_of(id) + "/status");
    const std::uint64_t signals = field_of(status, "SigCgt", 16) | field_of(status, "SigBlk", 16) |
                                  field_of(status, "SigIgn", 16);
    if (((signals >> (SIGTERM - 1)) & 1) != 0) ready.push_back(id);
  }
  return ready;
}

bool ProcessTree::terminate() {
  std::map<pid_t, pid_t> parents;
  for (const auto& [id, process] : processes_)
    parents[id] = static_cast<pid_t>(field_of(text_of(folder_of(id) + "/status"), "PPid", 10));
  const std::vector<pid_t> ready = ready_for_sigterm();
  for (const pid_t process : ready) {
    pid_t above = parents[process];
    while (parents.contains(above) && std::ranges::count(ready, above) == 0) above = parents[above];
    if (!parents.contains(above)) ::kill(process, SIGTERM);
  }
  return !ready.empty();
}

void ProcessTree::kill() {
  std::array<char, 4096> buffer;
  // Its open file shows that the id is still the process's own.
  const auto lives = [&](pid_t id, const Process& process) {
    const auto main = process.threads.find(id);
    const std::string_view line =
        main == process.threads.end() ? "" : main->second.status.read(buffer);
    return !line.empty() && (Status(line).state != 'Z' || Status(line).threads > 1);
  };
  for (const auto& [id, process] : processes_) {
    if (lives(id, process)) ::kill(id, SIGKILL);
  }
  for (const auto& [id, process] : processes_) {
    while (lives(id, process) && ::kill(id, SIGKILL) == 0)
      std::this_thread::sleep_for(std::chrono::microseconds{200});
  }
  processes_.clear();
}

}  // namespace lazuli
