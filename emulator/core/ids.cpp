#include "emulator/core/ids.hpp"

#include <fmt/compile.h>

#include <random>

namespace lazuli {

Guid Guid::draw(Random& random) {
  const std::uint64_t high = random.next();
  const std::uint64_t low = random.next();
  Guid guid;
  fmt::format_to(guid.letters.data(), FMT_COMPILE("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}"),
                 high >> 32, (high >> 16) & 0xFFFF, high & 0xFFF, 0x8000 | (low >> 50),
                 low & 0xFFFF'FFFF'FFFF);
  return guid;
}

std::uint64_t fresh_seed() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>{}(device);
}

}  // namespace lazuli
