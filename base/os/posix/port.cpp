#include "base/os/port.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <mutex>
#include <set>
#include <system_error>

#include "lazuli/random.hpp"

namespace lazuli {
namespace {

// Below the range from which the system picks ports for others, who could take it meanwhile.
constexpr std::uint64_t kFirstPort = 20'000;
constexpr std::uint64_t kPorts = 12'000;
constexpr int kMostTries = 1000;

std::mutex mutex;
std::set<std::uint16_t> reserved;

sockaddr_in on_loopback(std::uint16_t port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return address;
}

bool succeeds(decltype(&connect) call, std::uint16_t port) {
  const sockaddr_in address = on_loopback(port);
  const int file = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool done = call(file, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  close(file);
  return done;
}

}  // namespace

ReservedPort::ReservedPort() {
  const std::scoped_lock lock(mutex);
  for (int tries = 0; tries < kMostTries; ++tries) {
    number_ = static_cast<std::uint16_t>(kFirstPort + (fresh_seed() % kPorts));
    if (succeeds(bind, number_) && reserved.insert(number_).second) return;
  }
  throw std::system_error(std::make_error_code(std::errc::address_in_use), "no port is free");
}

ReservedPort::~ReservedPort() {
  const std::scoped_lock lock(mutex);
  reserved.erase(number_);
}

bool ReservedPort::is_listened_on() const { return succeeds(connect, number_); }

KeptPort::KeptPort() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address = on_loopback(0);
  socklen_t size = sizeof address;
  const int on = 1;
  if (setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(socket_, reinterpret_cast<sockaddr*>(&address), size) != 0 ||
      getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size) != 0) {
    const int error = errno;
    close(socket_);
    throw std::system_error(error, std::generic_category(), "no port is free");
  }
  number_ = ntohs(address.sin_port);
}

KeptPort::~KeptPort() { close(socket_); }

}  // namespace lazuli
