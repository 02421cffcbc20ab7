#include "base/http/lane.hpp"

#include <algorithm>

#include "base/http/connection.hpp"
#include "base/os/system.hpp"

namespace lazuli::http {
namespace {

constexpr unsigned kMostLanes = 8;

}  // namespace

void Lane::start() {
  silences_.start();
  thread_ = std::thread([this] { io.run(); });
}

void Lane::stop() {
  io.stop();
  if (thread_.joinable()) thread_.join();
}

// One timer serves all connections, so that a read costs none of its own.
Task<> Lane::count_silences() {
  Timer second(io.get_executor());
  while (true) {
    second.expires_after(std::chrono::seconds{1});
    co_await Async([&](auto done) { second.async_wait(std::move(done)); });
    for (Connection* connection : connections) connection->count_silence();
  }
}

Lanes::Lanes()
    : lanes_(std::clamp(std::thread::hardware_concurrency(), 1U,
                        sockets_change_loops() ? kMostLanes : 1U)),
      first_((lanes_.front() = std::make_unique<Lane>()).get()) {}

Lane& Lanes::at(std::size_t place) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Lane>& lane = lanes_.at(place);
  if (lane != nullptr) return *lane;
  if (has_stopped_) throw ConnectionLost{};
  auto made = std::make_unique<Lane>();
  made->start();
  return *(lane = std::move(made));
}

void Lanes::stop() {
  std::unique_lock lock(mutex_);
  has_stopped_ = true;
  lock.unlock();
  for (const std::unique_ptr<Lane>& lane : lanes_) {
    if (lane != nullptr) lane->stop();
  }
}

}  // namespace lazuli::http
