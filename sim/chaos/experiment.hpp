#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sim/chaos/search.hpp"
#include "sim/simulator.hpp"

namespace lazuli::sim {

/// One run of an experiment, before it starts.
struct Stage {
  Simulator& simulator;
  Expectations& expect;
  /// Set in a random run, which should be larger: draw its size and its timing from this.
  std::optional<Random> random;

  /// Makes a call on the scenario's behalf, which no fault strikes.
  template <Request R>
  void given(const R& request) {
    simulator.account().call(request).require();
  }
};

/// Coroutines to put through the fault search. The functions are called from several threads at
/// once, so whatever a run changes must belong to that run.
struct Experiment {
  /// Makes the storage, says what is expected, and starts the processes.
  std::function<void(Stage&)> set_up{};
  /// Is asked once the run has drained. It says what is wrong, or gives an empty text.
  std::function<std::string(Account&, const Run&)> invariant{};
  /// Runs alone, `housekeeping_after` the end; only the blobs that it leaves count as orphans.
  Program housekeeping{};
  Duration housekeeping_after{};

  Profile profile = kAzure2011;
  /// A run ends once no message is hidden and nothing has happened for this long. It has to exceed
  /// the longest wait between polls, and the longest piece of work.
  Duration settle = Seconds{90};
  /// It should exceed the visibility timeout by a wait between polls.
  Duration stall = Seconds{60};

  [[nodiscard]] Run run(const Schedule& schedule) const;
};

SearchResult search(const Experiment& experiment, const SearchOptions& options = {});

}  // namespace lazuli::sim
