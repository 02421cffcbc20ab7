#pragma once

#include <cstdint>
#include <string>

#include "sim/chaos/outcomes.hpp"

// To hold a job's text does not make something its result, since an error report holds it too. So
// what is left of a job at the end of a run is held against what is left with no fault.
namespace lazuli::sim {

struct Departure {
  enum class Kind : std::uint8_t { none, doubt, loss };

  Kind kind = Kind::none;
  /// What became of the result, to follow "its result".
  std::string text{};
};

/// For the run with no fault.
UsualResults usual_results(const Run& run, const Tracer& tracer, const Outcomes& outcomes);

/// The worst way in which the job's results are not those in `run.expect`.
Departure departure_of(const Run& run, const Tracer& tracer, const std::string& job,
                       const Outcomes::Tally& tally);

}  // namespace lazuli::sim
