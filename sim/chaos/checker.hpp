#pragma once

#include <vector>

#include "sim/chaos/run.hpp"

namespace lazuli::sim {

/// Judges a run by its history and its final state alone. Gives at most one finding of each kind.
std::vector<Finding> check(const Run& run);

}  // namespace lazuli::sim
