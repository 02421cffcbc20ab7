#pragma once

#include <boost/endian/buffers.hpp>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string_view>

// Bytes with their count in front, as packed records hold them in memory and in the store.
namespace lazuli {

/// A count takes one byte, unless that is this and four more follow.
inline constexpr std::uint8_t kCountFollows = 255;
using LongCount = boost::endian::little_uint32_buf_t;

constexpr std::size_t sized_length(std::string_view bytes) {
  return 1 + (bytes.size() < kCountFollows ? 0 : sizeof(LongCount)) + bytes.size();
}

/// Needs `sized_length` of room, and gives the end of what it wrote.
inline char* put_sized(char* room, std::string_view bytes) {
  if (bytes.size() < kCountFollows) {
    *room++ = static_cast<char>(bytes.size());
  } else {
    const LongCount count(static_cast<std::uint32_t>(bytes.size()));
    *room++ = static_cast<char>(kCountFollows);
    std::memcpy(room, count.data(), sizeof count);
    room += sizeof count;
  }
  return room + bytes.copy(room, bytes.size());
}

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_short_record() {
  throw std::runtime_error("a record is cut short");
}

/// Throws if `packed` has fewer.
inline std::string_view take_bytes(std::string_view& packed, std::size_t count) {
  if (count > packed.size()) refuse_short_record();
  const std::string_view taken = packed.substr(0, count);
  packed.remove_prefix(count);
  return taken;
}

[[gnu::always_inline]] inline std::string_view take_sized(std::string_view& packed) {
  const auto first = static_cast<std::uint8_t>(take_bytes(packed, 1).front());
  if (first != kCountFollows) return take_bytes(packed, first);
  LongCount count{};
  std::memcpy(count.data(), take_bytes(packed, sizeof count).data(), sizeof count);
  return take_bytes(packed, count.value());
}

}  // namespace lazuli
