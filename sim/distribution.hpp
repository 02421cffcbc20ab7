#pragma once

#include <string>
#include <string_view>

#include "emulator/core/random.hpp"
#include "emulator/core/time.hpp"

namespace lazuli::sim {

/// A duration that may vary from one draw to the next.
struct Distribution {
  enum class Shape : std::uint8_t { constant, uniform, exponential, lognormal };

  static constexpr Distribution constant(Duration value) { return {.first = value}; }
  static constexpr Distribution uniform(Duration low, Duration high) {
    return {.shape = Shape::uniform, .first = low, .second = high};
  }
  /// Reads `10ms`, `uniform:LOW,HIGH`, `exponential:MEAN` or `lognormal:MEDIAN,P99`.
  static Distribution parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  Duration draw(Random& random) const {
    return shape == Shape::constant ? first : draw_varying(random);
  }
  Duration draw_varying(Random& random) const;

  Shape shape = Shape::constant;
  Duration first{};
  Duration second{};
};

/// A draw from the exponential distribution with a mean of 1.
double unit_exponential(Random& random);

}  // namespace lazuli::sim
