#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emulator/control/document.hpp"
#include "patterns/state_machine.hpp"
#include "sim/distribution.hpp"

namespace lazuli::sim {

/// A state as a scenario file gives it. Its step takes some time and picks a branch by chance.
struct DeclaredState {
  std::string name{};
  std::vector<std::string> next{};
  /// The weight of each branch; equal if empty.
  std::vector<double> shares{};
  std::optional<Distribution> processing{};
};

/// Reads the `[[state]]` tables of a scenario.
std::vector<DeclaredState> read_states(const Node& scenario);

/// Every state gets a step, the last ones too. `processing` serves those with none of their own.
std::vector<State> to_states(const std::vector<DeclaredState>& declared,
                             const Distribution& processing);

}  // namespace lazuli::sim
