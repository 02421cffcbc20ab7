// What a program gets from the world outside the simulation, and does to it: randomness, files, and
// servers that answer in real time.

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "lazuli/random.hpp"
#include "sim/programs/preload/preload.hpp"

namespace lazuli::sim::preload {
namespace {

/// Generators are seeded with no more than this.
constexpr std::size_t kLargestSeed = 4096;

std::array<std::atomic<bool>, 65'536> leads_outside;

bool is_outside(int file) {
  const auto place = static_cast<std::size_t>(file);
  return place < leads_outside.size() && leads_outside[place];
}

/// Lazuli holds the clock still for an answer, which would otherwise seem to take hours.
void await_answer(int topic, bool awaits) {
  auto& times = page()->asked_outside_at;
  times[static_cast<std::size_t>((own_process() * 7) + topic) % times.size()] =
      awaits ? real_monotonic_now() : 0;
}

void before_writing(int file) {
  if (page() == nullptr) return;
  if (is_outside(file)) await_answer(file, true);
  const int error = errno;
  struct stat about{};
  if (is_outside(file) || (fstat(file, &about) == 0 && S_ISREG(about.st_mode))) ++page()->effects;
  errno = error;
}

ssize_t after_reading(int file, ssize_t count) {
  if (count >= 0 && is_outside(file)) await_answer(file, false);
  return count;
}

bool is_random_device(int file) {
  struct stat about{};
  return fstat(file, &about) == 0 && S_ISCHR(about.st_mode) &&
         (about.st_rdev == makedev(1, 8) || about.st_rdev == makedev(1, 9));
}

/// 0 if it has none.
std::uint16_t port_of(const sockaddr* address, socklen_t size) {
  if (address == nullptr || size < sizeof(sockaddr_in) || size > sizeof(sockaddr_storage) ||
      (address->sa_family != AF_INET && address->sa_family != AF_INET6))
    return 0;
  // The port is at the same place in both families.
  return ntohs(reinterpret_cast<const sockaddr_in*>(address)->sin_port);
}

/// Calls `bind` or `connect` with another port in the address.
template <class Call>
int at_port(std::uint16_t port, Call call, int file, const sockaddr* address, socklen_t size) {
  sockaddr_storage moved{};
  std::memcpy(&moved, address, size);
  reinterpret_cast<sockaddr_in*>(&moved)->sin_port = htons(port);
  return call(file, reinterpret_cast<const sockaddr*>(&moved), size);
}

void take_own_address(int file, sa_family_t family) {
  const int on = 1;
  setsockopt(file, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &on, sizeof on);
  sockaddr_in own{};
  own.sin_family = family;
  own.sin_addr.s_addr = htonl(page()->address);
  sockaddr_in6 mapped{};
  mapped.sin6_family = family;
  mapped.sin6_addr.s6_addr32[2] = htonl(0xFFFF);
  mapped.sin6_addr.s6_addr32[3] = own.sin_addr.s_addr;
  // If the program has chosen an address itself, its key still tells who it is.
  if (family == AF_INET) LAZULI_REAL(bind)(file, reinterpret_cast<sockaddr*>(&own), sizeof own);
  if (family == AF_INET6)
    LAZULI_REAL(bind)(file, reinterpret_cast<sockaddr*>(&mapped), sizeof mapped);
}

// A handshake on loopback is mostly over at once. But if its ports were in use a moment ago, the
// kernel tries again after a real time, in which the program would seem to be at rest.
int shake_hands(int file, const sockaddr* address, socklen_t size) {
  constexpr int kLongestWaitMs = 2000;
  if (address->sa_family == AF_INET ||
      IN6_IS_ADDR_V4MAPPED(&reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr))
    take_own_address(file, address->sa_family);
  page()->connecting_since = real_monotonic_now();
  const int result = LAZULI_REAL(connect)(file, address, size);
  const int error = errno;
  pollfd writable{.fd = file, .events = POLLOUT, .revents = 0};
  if (result != 0 && error == EINPROGRESS) LAZULI_REAL(poll)(&writable, 1, kLongestWaitMs);
  page()->connecting_since = 0;
  errno = error;
  return result;
}

bool is_loopback(const sockaddr* address) {
  if (address->sa_family == AF_INET)
    return ntohl(reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr) == INADDR_LOOPBACK;
  const in6_addr& host = reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr;
  return IN6_IS_ADDR_LOOPBACK(&host) ||
         (IN6_IS_ADDR_V4MAPPED(&host) && ntohl(host.s6_addr32[3]) == INADDR_LOOPBACK);
}

}  // namespace

void fill_randomly(void* bytes, std::size_t count) {
  Random random(page()->randomness++);
  for (std::size_t done = 0; done < count; done += sizeof(std::uint64_t)) {
    const std::uint64_t bits = random.next();
    std::memcpy(static_cast<char*>(bytes) + done, &bits, std::min(sizeof bits, count - done));
  }
}

LAZULI_STAND_IN(ssize_t, getrandom, (void* bytes, std::size_t count, unsigned flags)) {
  if (page() == nullptr) return LAZULI_REAL(getrandom)(bytes, count, flags);
  fill_randomly(bytes, count);
  return static_cast<ssize_t>(count);
}

LAZULI_STAND_IN(int, getentropy, (void* bytes, std::size_t count)) {
  return own_getrandom(bytes, count, 0) < 0 ? -1 : 0;
}

// In production each copy of a program has a machine to itself, and so its health port too.
LAZULI_STAND_IN(int, bind, (int file, const sockaddr* address, socklen_t size)) {
  const std::uint16_t asked = page() == nullptr ? 0 : port_of(address, size);
  if (asked == 0) return LAZULI_REAL(bind)(file, address, size);
  // Its socket of the other family may have been moved already.
  if (at_port(page()->port_for(asked), LAZULI_REAL(bind), file, address, size) == 0) return 0;
  if (errno != EADDRINUSE || at_port(0, LAZULI_REAL(bind), file, address, size) != 0) return -1;
  sockaddr_storage bound{};
  socklen_t bound_size = sizeof bound;
  getsockname(file, reinterpret_cast<sockaddr*>(&bound), &bound_size);
  page()->move_port(asked, port_of(reinterpret_cast<const sockaddr*>(&bound), bound_size));
  return 0;
}

LAZULI_STAND_IN(int, connect, (int file, const sockaddr* address, socklen_t size)) {
  const std::uint16_t port = page() == nullptr ? 0 : port_of(address, size);
  int type = 0;
  socklen_t type_size = sizeof type;
  if (page() != nullptr && address != nullptr &&
      getsockopt(file, SOL_SOCKET, SO_TYPE, &type, &type_size) == 0 && type == SOCK_STREAM) {
    // The kernel would hold back a small write for a real time, while every thread sleeps.
    const int on = 1;
    setsockopt(file, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    const auto place = static_cast<std::size_t>(file);
    if (place < leads_outside.size())
      leads_outside[place] = port == 0 || std::ranges::count(page()->own_ports, port) == 0;
    if (is_outside(file)) await_answer(file, true);
  }
  const bool is_to_lazuli = type == SOCK_STREAM && !is_outside(file);
  end_start();
  const int result =
      port == 0 || !is_loopback(address)
          ? LAZULI_REAL(connect)(file, address, size)
          : at_port(page()->port_for(port), is_to_lazuli ? shake_hands : LAZULI_REAL(connect), file,
                    address, size);
  if (page() != nullptr && !is_to_lazuli && (result == 0 || errno != ENOENT))
    page()->has_left_traces = true;
  return result;
}

LAZULI_STAND_IN(int, getaddrinfo,
                (const char* host, const char* port, const addrinfo* hints, addrinfo** found)) {
  if (page() != nullptr) await_answer(gettid(), true);
  const int error = LAZULI_REAL(getaddrinfo)(host, port, hints, found);
  if (page() != nullptr) await_answer(gettid(), false);
  return error;
}

LAZULI_STAND_IN(int, close, (int file)) {
  if (is_outside(file)) {
    await_answer(file, false);
    leads_outside[static_cast<std::size_t>(file)] = false;
  }
  return LAZULI_REAL(close)(file);
}

LAZULI_STAND_IN(ssize_t, write, (int file, const void* bytes, std::size_t count)) {
  before_writing(file);
  return LAZULI_REAL(write)(file, bytes, count);
}

LAZULI_STAND_IN(ssize_t, writev, (int file, const iovec* parts, int count)) {
  before_writing(file);
  return LAZULI_REAL(writev)(file, parts, count);
}

LAZULI_STAND_IN(ssize_t, sendto,
                (int file, const void* bytes, std::size_t count, int flags, const sockaddr* to,
                 socklen_t size)) {
  before_writing(file);
  return LAZULI_REAL(sendto)(file, bytes, count, flags, to, size);
}

LAZULI_STAND_IN(ssize_t, send, (int file, const void* bytes, std::size_t count, int flags)) {
  return own_sendto(file, bytes, count, flags, nullptr, 0);
}

LAZULI_STAND_IN(ssize_t, sendmsg, (int file, const msghdr* message, int flags)) {
  before_writing(file);
  return LAZULI_REAL(sendmsg)(file, message, flags);
}

LAZULI_STAND_IN(ssize_t, read, (int file, void* bytes, std::size_t count)) {
  const ssize_t taken = LAZULI_REAL(read)(file, bytes, count);
  if (taken == static_cast<ssize_t>(count) && count <= kLargestSeed && page() != nullptr &&
      is_random_device(file))
    fill_randomly(bytes, count);
  return after_reading(file, taken);
}

LAZULI_STAND_IN(ssize_t, readv, (int file, const iovec* parts, int count)) {
  return after_reading(file, LAZULI_REAL(readv)(file, parts, count));
}

LAZULI_STAND_IN(ssize_t, recvfrom,
                (int file, void* bytes, std::size_t count, int flags, sockaddr* from,
                 socklen_t* size)) {
  return after_reading(file, LAZULI_REAL(recvfrom)(file, bytes, count, flags, from, size));
}

LAZULI_STAND_IN(ssize_t, recv, (int file, void* bytes, std::size_t count, int flags)) {
  return own_recvfrom(file, bytes, count, flags, nullptr, nullptr);
}

LAZULI_STAND_IN(ssize_t, recvmsg, (int file, msghdr* message, int flags)) {
  return after_reading(file, LAZULI_REAL(recvmsg)(file, message, flags));
}

}  // namespace lazuli::sim::preload
