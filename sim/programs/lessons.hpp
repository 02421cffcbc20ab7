#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "lazuli/run.hpp"

namespace lazuli::sim {

/// What a program's calls show it to be for.
struct Role {
  /// The queues that it has polled.
  std::set<std::string> queues{};
  bool calls = false;
  bool writes = false;
  /// It has exited with 0 while work waited for it.
  bool has_stopped = false;
  /// It did so though it stays when there is no work, so nothing would be there to start it again.
  bool is_a_service = false;
};

/// For each command, the import in its start at which it is to pause; 0 if there is none.
using PlacesToPause = std::map<std::vector<std::string>, std::uint32_t>;

/// What the first run, which has no fault, teaches the others.
struct Lessons {
  /// If true, this is that run.
  bool are_to_come = true;
  /// A program is known not to follow the clock.
  bool has_stranger = false;
  Expectations expect{};
  /// By the program's name.
  std::map<std::string, Role> roles{};
  /// The longest time from one step of work to the next.
  Duration longest_pause{};
  PlacesToPause places_to_pause{};
};

/// What is wrong with a run, repeats aside; empty if nothing is.
std::string failure_in(const Run& run);

/// Adds to the first run's expectations how a whole result looks. Throws `InputError`, saying what
/// to set, if its jobs cannot be followed or told apart.
void learn_results(Run& first);

}  // namespace lazuli::sim
