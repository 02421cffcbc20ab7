#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lazuli::sim {

/// What can go wrong at one step.
enum class FaultKind : std::uint8_t {
  none,
  crash_before,
  crash_after,
  error,
  lost_reply,
  stall,
  lost_signal,
  late_signal,
  repeated_signal,
};

inline constexpr auto kFaultKindNames =
    std::to_array<std::string_view>({"none", "crash_before", "crash_after", "error", "lost_reply",
                                     "stall", "lost_signal", "late_signal", "repeated_signal"});

constexpr std::string_view name_of(FaultKind kind) {
  return kFaultKindNames.at(static_cast<std::size_t>(kind));
}

}  // namespace lazuli::sim
