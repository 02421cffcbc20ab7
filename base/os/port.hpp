#pragma once

#include <cstdint>

namespace lazuli {

/// A free TCP port on loopback, for another process to listen on. While this object lives, the
/// port is given to no other in this process.
class ReservedPort {
 public:
  /// Throws `std::system_error`.
  ReservedPort();
  ReservedPort(const ReservedPort&) = delete;
  ReservedPort& operator=(const ReservedPort&) = delete;
  ~ReservedPort();

  [[nodiscard]] std::uint16_t number() const { return number_; }
  [[nodiscard]] bool is_listened_on() const;

 private:
  std::uint16_t number_ = 0;
};

/// A TCP port on loopback that the system gives to no one else, for one listener after another that
/// sets SO_REUSEADDR.
class KeptPort {
 public:
  /// Throws `std::system_error`.
  KeptPort();
  KeptPort(const KeptPort&) = delete;
  KeptPort& operator=(const KeptPort&) = delete;
  ~KeptPort();

  [[nodiscard]] std::uint16_t number() const { return number_; }

 private:
  int socket_;
  std::uint16_t number_ = 0;
};

}  // namespace lazuli
