#pragma once

#include <list>
#include <memory>

#include "base/os/child.hpp"
#include "base/os/memory_file.hpp"
#include "lazuli/time.hpp"

namespace lazuli::sim {

/// All that a program's start depends on, apart from files and outside servers.
struct Birth {
  Launch launch;
  Time now;
  /// Fixes its randomness.
  std::uint64_t seed;

  bool operator==(const Birth&) const = default;
};

/// A program that has paused late in its start. A copy goes on from there, as a new start of the
/// same birth would have. There is one copy at a time, which has the same clock page.
class PausedProgram {
 public:
  PausedProgram(Birth birth, std::shared_ptr<MemoryFile> memory, std::unique_ptr<Child> child);

  [[nodiscard]] const Birth& birth() const { return birth_; }
  [[nodiscard]] const std::shared_ptr<MemoryFile>& memory() const { return memory_; }
  bool has_ended() { return child_->exit_status().has_value(); }

  /// Makes the page as it was at the pause, but for its ports and its time.
  void rewind();
  /// Throws `std::runtime_error` if the system makes none.
  std::unique_ptr<Child> copy();

 private:
  Birth birth_;
  std::shared_ptr<MemoryFile> memory_;
  std::unique_ptr<Child> child_;
  std::int64_t creep_;
  std::uint64_t randomness_;
};

/// The paused programs that were used last, for one run after another.
class Shelf {
 public:
  /// Null if there is none.
  PausedProgram* find(const Birth& birth);
  PausedProgram& add(PausedProgram program);

 private:
  std::list<PausedProgram> programs_;
};

/// Where in its start a program is to pause, and where it is then kept or already found.
struct Pausing {
  std::uint32_t at_import = 0;
  /// Null if it is not to.
  Shelf* shelf = nullptr;
};

}  // namespace lazuli::sim
