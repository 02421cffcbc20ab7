#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/fault_kind.hpp"

namespace lazuli::sim {

/// Names a step so that it can be found again in another run: a process's nth call of one kind on
/// one resource, counted across its restarts.
struct StepAddress {
  std::string process{};
  /// An operation's name, or `EmptyPoll`, `Signal`, `Accept` or `Outcome`.
  std::string action{};
  std::string resource{};
  std::int64_t ordinal = 1;

  bool operator==(const StepAddress&) const = default;
};

struct Fault {
  /// Reads `crash_after@worker-1/DeleteMessage/jobs:2`. Throws `InputError`.
  static Fault parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  FaultKind kind = FaultKind::none;
  StepAddress at{};
};

/// All that sets one run of a scenario apart from another.
struct Schedule {
  /// Reads `none`, or faults and a `seed=N` joined by commas. Throws `InputError`.
  static Schedule parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  std::vector<Fault> faults{};
  /// With one, the run is larger and its timing is shuffled.
  std::optional<std::uint64_t> seed{};
  /// Draws the faults from the seed as the run goes.
  bool random = false;
};

}  // namespace lazuli::sim
