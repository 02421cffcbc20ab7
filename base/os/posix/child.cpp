#include "base/os/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "base/text/text.hpp"
#include "lazuli/result.hpp"

namespace lazuli {
namespace {

constexpr std::size_t kOutputKept = 2000;

/// The ends close with it, unless they were taken.
struct Pipe {
  Pipe() {
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends) close(end);
  }
  int take(std::size_t end) { return std::exchange(ends.at(end), -1); }

  std::array<int, 2> ends{-1, -1};
};

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// A `group` of 0 starts a new one. A descriptor of -1 is /dev/null.
pid_t spawn(Launch launch, pid_t group, int input, int output) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!launch.environment.contains(std::string(cut(*variable, '=').first)))
      variables.emplace_back(*variable);
  }
  for (const auto& [name, value] : launch.environment)
    variables.emplace_back(name).append("=").append(value);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [target, source] : {std::pair{0, input}, {1, output}, {2, output}}) {
    if (source < 0) {
      posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, source, target);
    }
  }
  // A child that held the server's sockets would keep a dropped connection open.
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  // It starts as a service would, whatever signals this process ignores or blocks.
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setpgroup(&attributes, group);
  pid_t process = 0;
  const int error = posix_spawnp(&process, launch.command.at(0).c_str(), &actions, &attributes,
                                 pointers_to(launch.command).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw InputError("cannot run '" + launch.command.front() +
                     "': " + std::generic_category().message(error));
  return process;
}

}  // namespace

Child::Child(const Launch& launch) {
  Pipe output;
  begin(launch.scratch, [&](pid_t group) { return spawn(launch, group, -1, output.ends[1]); });
  output_pipe_ = output.take(0);
  fcntl(output_pipe_, F_SETFL, O_NONBLOCK);
}

Child::Child(const Child& original, const std::function<pid_t(pid_t)>& fork)
    : output_(original.output_) {
  // What an earlier fork left unread.
  for (std::array<char, 4096> rest; read(original.output_pipe_, rest.data(), rest.size()) > 0;) {
  }
  begin({}, fork);
  output_pipe_ = fcntl(original.output_pipe_, F_DUPFD_CLOEXEC, 0);
}

void Child::begin(const std::filesystem::path& scratch, const std::function<pid_t(pid_t)>& start) {
  Pipe lifeline;
  guard_ = spawn({.command = {"/bin/sh", "-c",
                              R"(trap '' INT TERM HUP; read -r _; rm -rf -- "$1"; kill -KILL 0)",
                              "guard", scratch}},
                 0, lifeline.ends[0], -1);
  try {
    program_ = start(guard_);
  } catch (...) {
    end();
    throw;
  }
  lifeline_ = lifeline.take(1);
}

Child::~Child() { end(); }

void Child::end() {
  kill();
  if (program_ != 0 && !status_) waitpid(program_, nullptr, 0);
  waitpid(guard_, nullptr, 0);
  close(lifeline_);
  close(output_pipe_);
}

// The guard is reaped last, so until then the group's id can be no one else's.
void Child::kill() const {
  ::kill(-guard_, SIGKILL);
  signal(SIGKILL);  // It may have left the group.
}

void Child::signal(int number) const {
  if (program_ != 0 && !status_) ::kill(program_, number);
}

std::optional<int> Child::exit_status() {
  int raw = 0;
  if (!status_ && waitpid(program_, &raw, WNOHANG) == program_)
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  return status_;
}

std::optional<int> Child::poll() {
  exit_status();
  std::array<char, 65'536> buffer;  // As much as a pipe holds.
  const ssize_t size = read(output_pipe_, buffer.data(), buffer.size());
  if (size > 0) output_.append(buffer.data(), static_cast<std::size_t>(size));
  if (output_.size() > kOutputKept) output_.erase(0, output_.size() - kOutputKept);
  return status_;
}

}  // namespace lazuli
