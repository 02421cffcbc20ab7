#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "emulator/core/random.hpp"

namespace lazuli {

/// A version 4 GUID, kept as its text because that is the only form in which it is used.
struct Guid {
  std::array<char, 36> letters{};

  static Guid draw(Random& random);
  [[nodiscard]] std::string_view text() const { return {letters.data(), letters.size()}; }
};

/// A seed from the operating system, for runs that need not repeat.
std::uint64_t fresh_seed();

}  // namespace lazuli
