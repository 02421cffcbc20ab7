#pragma once

#include <string>
#include <vector>

#include "lazuli/run.hpp"

namespace lazuli::sim {

/// Judges a run by its history and its final state alone. Gives at most one finding of each kind.
/// Throws InputError if they depend on a job's text that may be where it is by chance.
std::vector<Finding> check(const Run& run);

/// Why a run that has not failed may have lost a job all the same; empty if nothing says so.
std::string doubt_in(const Run& run);

/// Is the same for two findings of one kind if the same was done to their jobs, whichever fault led
/// to it.
std::string cause_of(const Run& run, const Finding& finding);

}  // namespace lazuli::sim
