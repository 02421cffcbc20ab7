#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lazuli {

struct Launch {
  std::vector<std::string> command{};
  /// Empty for the current one.
  std::filesystem::path folder{};
  /// Beside those of this process.
  std::map<std::string, std::string> environment{};
  /// A folder to remove if this process dies while the program runs.
  std::filesystem::path scratch{};

  bool operator==(const Launch&) const = default;
};

/// A program in a process group of its own. The whole group ends when this object does, or when
/// this process does, even by SIGKILL.
class Child {
 public:
  /// Throws `InputError` if the program cannot be started.
  explicit Child(const Launch& launch);
  /// Takes on a fork of `original` that is a child of this process too. `fork` has it made, in the
  /// process group that it is given.
  Child(const Child& original, const std::function<pid_t(pid_t group)>& fork);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  [[nodiscard]] pid_t id() const { return program_; }
  void kill() const;
  /// To the program alone.
  void signal(int number) const;
  /// Once it has ended; 128 plus a signal's number if that ended it.
  std::optional<int> exit_status();
  /// The same, and takes in its output.
  std::optional<int> poll();
  /// The last of its standard output and error.
  [[nodiscard]] const std::string& output() const { return output_; }

 private:
  void begin(const std::filesystem::path& scratch, const std::function<pid_t(pid_t group)>& start);
  void end();

  pid_t guard_ = 0;
  pid_t program_ = 0;
  /// Closing it, as the death of this process would, makes the guard kill the group.
  int lifeline_ = -1;
  int output_pipe_ = -1;
  std::string output_;
  std::optional<int> status_;
};

}  // namespace lazuli
