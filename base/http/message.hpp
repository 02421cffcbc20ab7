#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/text.hpp"
#include "lazuli/content.hpp"
#include "lazuli/task.hpp"
#include "lazuli/time.hpp"

namespace lazuli {
class Bell;
}

/// What a handler sees of HTTP. `server/` supplies the sockets behind it.
namespace lazuli::http {

struct Header {
  std::string_view name;
  std::string_view value;
};

/// The views last until the response is sent.
struct Request {
  std::string_view method;
  std::string_view target;
  std::vector<Header> headers;
  std::optional<std::uint64_t> content_length;
  std::string body;
  /// Why the head could not be parsed, if it could not. The other fields are then incomplete.
  std::string malformed;
  /// The client's IP address.
  std::string_view peer{};
  bool secure = false;

  [[nodiscard]] const Header* find(std::string_view name) const {
    for (const Header& header : headers) {
      if (equal_ignoring_case(header.name, name)) return &header;
    }
    return nullptr;
  }
  /// Empty if the header is absent.
  [[nodiscard]] std::string_view header(std::string_view name) const {
    const Header* found = find(name);
    return found == nullptr ? std::string_view() : found->value;
  }
};

/// How a response is to go wrong on its way.
struct Impairment {
  /// The connection closes with nothing sent.
  bool dropped = false;
  /// The connection closes after this much of the body, and always before its end.
  std::optional<std::uint64_t> cut_after{};
  /// 0 for no limit.
  std::uint64_t bytes_per_second = 0;
};

struct Response {
  int status = 200;
  /// Left empty, the status's usual phrase.
  std::string reason;
  /// Whole lines, each ending in CRLF.
  std::string headers;
  std::string body;
  /// Sent in place of `body`, in parts, so that it is never whole in memory.
  Content content;
  /// The `Content-Length` of an answer to HEAD.
  std::optional<std::uint64_t> described_length;
  Impairment impairment;
  /// Keeps it out of the access log.
  bool unlogged = false;

  /// `value` must hold no line break. The rules refuse stored text that does.
  void add(std::string_view name, std::string_view value) {
    append_all(headers, name, ": ", value, "\r\n");
  }

  /// Keeps the buffers, so that a connection's later responses allocate nothing.
  void clear() {
    status = 200;
    reason.clear();
    headers.clear();
    body.clear();
    content = {};
    described_length.reset();
    impairment = {};
    unlogged = false;
  }
};

using Sink = std::function<void(std::string_view part)>;

/// Work on up to so many bytes costs less than a trip to another thread.
inline constexpr std::uint64_t kMostBytesOnTheLoop = std::uint64_t{32} << 10;

enum class BodyState : std::uint8_t { complete, too_large, malformed };

/// Thrown through a handler when its client goes away in the middle of a request.
struct ConnectionLost {};

/// One request and its response, which is sent when the handler returns. Handlers run on
/// one of the server's lanes, each of which is one thread, and may leave the body unread.
class Exchange {
 public:
  virtual ~Exchange() = default;

  /// Reads the body into `request.body`.
  virtual Task<BodyState> read_body(std::uint64_t limit) = 0;
  /// Hands the body in parts to each sink, side by side on other threads. It needs a
  /// `Content-Length`.
  virtual Task<> stream_body(std::span<const Sink> sinks) = 0;
  /// Runs slow work on another thread, and passes on what it throws.
  virtual Task<> offload(const std::function<void()>& work) = 0;
  /// Runs work that only computes, on so many `bytes`: on whichever thread is best for that.
  virtual Task<> work_on(std::uint64_t /*bytes*/, const std::function<void()>& work) {
    return offload(work);
  }
  /// For that work to call between its parts. Throws `ConnectionLost` once the client has left or
  /// the server is stopping.
  virtual void require_client() const {}
  /// Whether this runs on the lane that serves `number`. The first lane serves 0.
  [[nodiscard]] virtual bool is_on_lane(std::size_t /*number*/) const { return true; }
  /// Goes on there, and so do the connection's later requests.
  virtual Task<> change_lane(std::size_t /*number*/) { co_return; }
  /// Lets the other requests that are ready go first.
  virtual Task<> yield() = 0;
  /// Likewise, and for as long as more of them keep coming to this point.
  virtual Task<> wait_for_lull() { return yield(); }
  /// Until `bell` rings, if there is one, or for `timeout`.
  virtual Task<> wait(Duration timeout, Bell* bell) = 0;
  /// Likewise for a wait that is of no use once the client has left: it then throws
  /// `ConnectionLost`.
  virtual Task<> wait_for_client(Duration timeout, Bell* bell) { return wait(timeout, bell); }

  Request request;
  Response response;
};

using Handler = std::function<Task<>(Exchange&)>;

}  // namespace lazuli::http
