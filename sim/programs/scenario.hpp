#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/os/child.hpp"
#include "base/text/document.hpp"
#include "lazuli/account.hpp"
#include "lazuli/run.hpp"

namespace lazuli::sim {

struct ProgramSpec {
  std::string name{};
  Launch launch{};
  /// Never started again after a clean exit.
  bool once = false;
};

/// An outside HTTP service that the scenario stands in for.
struct ServiceSpec {
  std::string name{};
  /// The answer to anything, unless calls are passed on.
  int status = 200;
  std::string body = "{}";
  /// The user's own mock: one that each run starts, or one that is there already.
  std::optional<Launch> command{};
  std::string url{};
  /// Beside any with `idempotency` in its name.
  std::string idempotency_header{};
};

/// What the placeholders in a scenario's `[env]` stand for, for one program in one run.
struct Surroundings {
  std::string connection_string{};
  std::string run_folder{};
  /// The address of each, by its name.
  std::map<std::string, std::string> services{};
};

// What the scenarios of `chaos` and `compare` have in common. Each throws `InputError`.

/// A list is the program's words; one text is a line for the shell.
Launch read_launch(const Node& command, const std::filesystem::path& folder);
std::vector<Node> read_given(const Node& root);
void seed_given(Account& account, const std::vector<Node>& given,
                const std::filesystem::path& folder);
/// The variables of an `[env]` table, with their placeholders filled in.
std::map<std::string, std::string> environment_for(const Node& table,
                                                   const Surroundings& surroundings);

/// A fault search on programs outside this process.
struct ProgramScenario {
  /// `command`, if it has words, is one more program. Throws `InputError`, naming file, line and
  /// key.
  static ProgramScenario read(const std::filesystem::path& file,
                              const std::vector<std::string>& command);

  /// Makes the given queues, messages and blobs, and the queues and containers that are expected.
  void prepare(Account& account) const;

  std::filesystem::path folder{};
  std::vector<Node> given{};
  std::vector<ProgramSpec> programs{};
  Expectations expect{};
  /// The user's own check, which fails the run unless it exits with 0.
  std::optional<Launch> check{};
  Profile profile = kAzure;
  std::vector<ServiceSpec> services{};
  Node environment{};
  /// Runs to its end before the programs start, and meets no fault.
  std::optional<Launch> set_up{};
  /// Whether programs are never started again after a clean exit. If absent, the first run tells.
  std::optional<bool> keeps_running{};
  /// Whether a second copy takes over from a program that has stalled.
  bool has_spare = true;
  /// Whether no program may start as a copy of an earlier start.
  bool fresh_starts = false;
  /// From SIGTERM to SIGKILL.
  Duration grace = Seconds{30};
  /// A run lasts at least this long after the last work.
  std::optional<Duration> settle{};
  /// The longest wait for anything that takes real time.
  Duration timeout = std::chrono::minutes{2};
};

}  // namespace lazuli::sim
