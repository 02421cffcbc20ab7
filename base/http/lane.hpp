#pragma once

#include <boost/asio/post.hpp>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "base/http/async.hpp"
#include "base/http/lull.hpp"
#include "base/http/short_work.hpp"
#include "lazuli/task.hpp"

namespace lazuli::http {

class Connection;

/// An event loop on a thread of its own.
class Lane {
 public:
  void start();
  void stop();

  asio::io_context io{1};
  // Only its own thread touches these.
  std::list<Connection*> connections;
  Lull lull{io.get_executor()};
  ShortWork short_work{io.get_executor()};

 private:
  Task<> count_silences();

  Task<> silences_ = count_silences();
  std::thread thread_;
};

/// Runs `work` on `to`, but only once `from` has finished what it is in the middle of.
template <class Work>
void hand_over(Lane& from, Lane& to, Work work) {
  asio::post(from.io,
             [&to, work = std::move(work)]() mutable { asio::post(to.io, std::move(work)); });
}

/// As many as there are cores, up to eight. All but the first start when they are first asked for.
class Lanes {
 public:
  Lanes();

  Lane& first() { return *first_; }
  [[nodiscard]] std::size_t place_of(std::size_t number) const { return number % lanes_.size(); }
  /// Safe from any thread.
  Lane& at(std::size_t place);
  /// Nothing runs on any of them afterwards.
  void stop();

 private:
  std::mutex mutex_;
  bool has_stopped_ = false;
  std::vector<std::unique_ptr<Lane>> lanes_;
  Lane* first_;
};

}  // namespace lazuli::http
