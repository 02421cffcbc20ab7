#pragma once

#include <string>
#include <vector>

#include "sim/chaos/run.hpp"

namespace lazuli::sim {

struct StoryLine {
  /// From the start of the run.
  Duration time{};
  /// A process; empty for the scenario itself.
  std::string actor{};
  /// The queue or container that it acted on, if any.
  std::string target{};
  /// A whole sentence, with the actor.
  std::string text{};
  bool is_fault = false;
};

/// The steps of a run that bear on one job or blob, or on all if `subject` is empty, with every
/// fault. A long story loses its middle.
std::vector<StoryLine> tell(const Run& run, const std::string& subject);

/// A user's text, cut short and with nothing in it that a terminal would act on.
std::string printable(std::string_view text, std::size_t limit);

}  // namespace lazuli::sim
