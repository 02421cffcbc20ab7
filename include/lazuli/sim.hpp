#pragma once

// The simulator: costs, and the fault search for your own coroutines. Link lazuli::sim.
#include "lazuli/patterns.hpp"
#include "sim/chaos/experiment.hpp"
#include "sim/compare/tune.hpp"
