#pragma once

// The queue patterns, and the runtime that takes them to any REST endpoint. Link lazuli::patterns.
#include "patterns/rest_runtime.hpp"
#include "patterns/retry.hpp"
#include "patterns/runtime/task_group.hpp"
#include "patterns/state_machine.hpp"
