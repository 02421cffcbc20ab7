#include "base/http/connection.hpp"

#include <fmt/format.h>

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/http/status.hpp>

#include "base/bell.hpp"
#include "base/http/pool_work.hpp"
#include "base/os/file.hpp"
#include "base/os/system.hpp"

namespace lazuli::http {
namespace {

constexpr std::size_t kSmallRead = std::size_t{16} << 10;
/// How much content crosses to or from a worker thread at once.
constexpr std::size_t kPart = std::size_t{512} << 10;

/// In bytes. Less is not worth waiting for others, and more takes a millisecond or longer.
constexpr std::uint64_t kLeastShortWork = std::uint64_t{2} << 10;
constexpr std::uint64_t kMostShortWork = std::uint64_t{256} << 10;

/// In seconds: for more of a request that has begun, and for a refused client to leave.
constexpr int kRequestPatience = 120;
constexpr int kLingerPatience = 5;

void release_if_large(std::string& buffer) {
  if (buffer.capacity() > kPart) std::string().swap(buffer);
}

}  // namespace

Connection::Connection(Socket socket, const Endpoint& endpoint)
    : socket_(std::move(socket)),
      endpoint_(&endpoint),
      lane_(&endpoint.lanes->first()),
      descriptor_(socket_.native_handle()) {
  boost::system::error_code ignored;  // A client that is gone already shows at the first read.
  std::ignore = socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  std::ignore = socket_.non_blocking(true, ignored);
  peer_ = socket_.remote_endpoint(ignored).address().to_string();
  request.peer = peer_;
  request.secure = endpoint.tls != nullptr;
}

Connection::~Connection() { hang_up(descriptor_); }

Task<> Connection::run() {
  listed_ = lane_->connections.insert(lane_->connections.end(), this);
  co_await converse();
  lane_->connections.erase(listed_);
}

Task<> Connection::converse() {
  try {
    if (request.secure) tls_ = std::make_unique<TlsSession>(*endpoint_->tls, sealed_output_);
    while (keep_alive_) {
      const bool arrived = co_await read_head();
      if (!arrived) co_return;
      response.clear();
      co_await endpoint_->handler(*this);
      co_await respond();
      response.content = {};
      for (std::string* buffer : {&request.body, &response.body, &output_, &sealed_output_})
        release_if_large(*buffer);
    }
    co_await linger();
  } catch (...) {
    // The client left, or content failed after its head was sent. Closing is all that is left.
    co_return;
  }
}

Task<bool> Connection::fill(std::size_t room) {
  return tls_ == nullptr ? fill_from_socket(input_, room) : fill_from_tls(room);
}

Task<bool> Connection::fill_from_socket(boost::beast::flat_buffer& buffer, std::size_t room) {
  silence_ = 0;
  const Completion read = co_await Async(
      [&](auto done) { socket_.async_read_some(buffer.prepare(room), std::move(done)); });
  silence_.reset();
  buffer.commit(read.size);
  co_return !read.error;
}

void Connection::count_silence() {
  if (patience_ == 0 || !silence_ || ++*silence_ <= patience_) return;
  boost::system::error_code ignored;
  std::ignore = socket_.cancel(ignored);
}

// It may add nothing to the input, as during the handshake. Callers ask again.
Task<bool> Connection::fill_from_tls(std::size_t room) {
  const bool filled = co_await fill_from_socket(sealed_input_, room);
  if (!filled) co_return false;
  tls_->receive({static_cast<const char*>(sealed_input_.data().data()), sealed_input_.size()});
  sealed_input_.clear();
  const std::size_t before = input_.size();
  std::optional<std::size_t> opened;
  do {
    opened = tls_->read({static_cast<char*>(input_.prepare(kSmallRead).data()), kSmallRead});
    input_.commit(opened.value_or(0));
  } while (opened.value_or(0) != 0);
  co_await send(sealed_output_);
  co_return opened.has_value() || input_.size() != before;
}

Task<bool> Connection::read_head() {
  parser_ = &parser_storage_.emplace(request);
  while (!parser_->is_header_done()) {
    boost::system::error_code error = boost::beast::http::error::need_more;
    if (input_.size() != 0) input_.consume(parser_->put(input_.data(), error));
    if (error == boost::beast::http::error::need_more) {
      patience_ = parser_->got_some() ? kRequestPatience : 0;
      const bool filled = co_await fill(kSmallRead);
      if (!filled) co_return false;
    } else if (error) {
      request.malformed = error == boost::beast::http::error::header_limit
                              ? "The request line and headers may take at most 64 KiB."
                              : "The request is not valid HTTP: " + error.message() + ".";
      keep_alive_ = false;
      co_return true;
    }
  }
  patience_ = kRequestPatience;
  keep_alive_ = parser_->keep_alive();
  awaits_continue_ = equal_ignoring_case(request.header("expect"), "100-continue");
  co_return true;
}

Task<bool> Connection::read_more_body(std::size_t room) {
  if (std::exchange(awaits_continue_, false)) {
    output_ = "HTTP/1.1 100 Continue\r\n\r\n";
    co_await flush();
  }
  boost::system::error_code error = boost::beast::http::error::need_more;
  if (input_.size() != 0) input_.consume(parser_->put(input_.data(), error));
  if (error != boost::beast::http::error::need_more) co_return !error;
  if (input_.size() > kMaxHeadSize) co_return false;  // A chunk's header that never ends.
  const bool filled = co_await fill(room);
  if (!filled) throw ConnectionLost{};
  co_return true;
}

Task<BodyState> Connection::read_body(std::uint64_t limit) {
  if (request.content_length.value_or(0) > limit) co_return BodyState::too_large;
  while (!parser_->is_done()) {
    const bool well_formed = co_await read_more_body(4 * kSmallRead);
    if (!well_formed || request.body.size() > limit) {
      keep_alive_ = false;
      co_return well_formed ? BodyState::too_large : BodyState::malformed;
    }
  }
  co_return BodyState::complete;
}

// The sinks work on one part while the next is read.
Task<> Connection::stream_body(std::span<const Sink> sinks) {
  PoolWork pool_work(*endpoint_->pool, socket_.get_executor());
  std::string part;
  std::exception_ptr failure;
  try {
    while (!parser_->is_done()) {
      co_await read_more_body(kPart);
      if (request.body.size() < kPart && !parser_->is_done()) continue;
      co_await pool_work.finish();
      part.swap(request.body);
      request.body.clear();
      for (const Sink& sink : sinks) pool_work.start([&sink, &part] { sink(part); });
    }
  } catch (...) {
    failure = std::current_exception();
  }
  co_await pool_work.finish();
  if (failure) std::rethrow_exception(failure);
  input_.shrink_to_fit();
  sealed_input_.shrink_to_fit();
}

Task<> Connection::offload(const std::function<void()>& work) {
  PoolWork pool_work(*endpoint_->pool, socket_.get_executor());
  pool_work.start([&work] { work(); });
  co_await pool_work.finish();
}

Task<> Connection::work_on(std::uint64_t bytes, const std::function<void()>& work) {
  if (bytes < kLeastShortWork) {
    work();
  } else if (bytes <= kMostShortWork) {
    co_await lane_->short_work.run(*endpoint_->quick_pool, bytes, work);
  } else {
    co_await offload(work);
  }
}

void Connection::require_client() const {
  if (*endpoint_->stopping || has_peer_closed(descriptor_)) throw ConnectionLost{};
}

Task<> Connection::change_lane(std::size_t number) {
  if (is_on_lane(number)) co_return;
  const std::size_t place = endpoint_->lanes->place_of(number);
  Lane& from = *lane_;
  Lane& to = endpoint_->lanes->at(place);
  boost::system::error_code error;
  const asio::ip::tcp protocol = socket_.local_endpoint(error).protocol();
  socket_ = Socket(to.io.get_executor(), protocol, socket_.release());
  std::ignore = socket_.non_blocking(true, error);
  from.connections.erase(listed_);
  lane_ = &to;
  lane_place_ = place;
  co_await Async([&](auto done) { hand_over(from, to, std::move(done)); });
  listed_ = to.connections.insert(to.connections.end(), this);
}

Task<> Connection::yield() {
  co_await Async([&](auto done) { asio::post(socket_.get_executor(), std::move(done)); });
}

Task<> Connection::wait(Duration timeout, Bell* bell) {
  return sleep_on(std::make_shared<Timer>(socket_.get_executor(), timeout), bell);
}

Task<> Connection::wait_for_client(Duration timeout, Bell* bell) {
  const auto timer = std::make_shared<Timer>(socket_.get_executor(), timeout);
  const auto has_left = std::make_shared<bool>(false);
  socket_.async_wait(Socket::wait_read, [this, has_left, weak = std::weak_ptr(timer)](
                                            boost::system::error_code error) {
    const auto waiting = weak.lock();
    if (error == asio::error::operation_aborted || waiting == nullptr) return;
    *has_left = error || has_peer_closed(descriptor_);
    if (*has_left) waiting->cancel();
  });
  co_await sleep_on(timer, bell);
  socket_.cancel();
  if (*has_left) throw ConnectionLost{};
}

Task<> Connection::sleep_on(std::shared_ptr<Timer> timer, Bell* bell) {
  const auto stop_listening = [](Bell* heard) { heard->listen({}); };
  const std::unique_ptr<Bell, decltype(stop_listening)> listening(bell);
  if (bell != nullptr) {
    bell->listen([loop = socket_.get_executor(), weak = std::weak_ptr(timer)] {
      asio::post(loop, [weak] {
        if (const auto waiting = weak.lock()) waiting->cancel();
      });
    });
  }
  co_await Async([&](auto done) { timer->async_wait(std::move(done)); });
}

Task<> Connection::send_impaired() {
  const Impairment& impairment = response.impairment;
  Content whole;
  if (request.method != "HEAD") {
    whole = response.body;
    whole.append(response.content);
  }
  // With no body to cut, the whole response would get through and show no fault.
  if (impairment.dropped || (impairment.cut_after && whole.size() == 0)) throw ConnectionLost{};
  const std::uint64_t size =
      impairment.cut_after ? std::min(*impairment.cut_after, whole.size() - 1) : whole.size();
  const std::uint64_t rate = impairment.bytes_per_second;
  const std::uint64_t part = rate == 0 ? kPart : std::clamp<std::uint64_t>(rate / 20, 1, kPart);
  const auto started = std::chrono::steady_clock::now();
  co_await flush();
  for (std::uint64_t sent = 0; sent < size;) {
    whole.slice(sent, std::min(part, size - sent)).read_into(output_);
    sent += output_.size();
    const auto due = started + Duration{rate == 0 ? 0 : sent * 1'000'000 / rate};
    co_await wait_for_client(std::chrono::ceil<Duration>(due - std::chrono::steady_clock::now()),
                             nullptr);
    co_await flush();
  }
  if (impairment.cut_after) throw ConnectionLost{};
}

void Connection::write_head(std::uint64_t length) {
  const auto usual = obsolete_reason(static_cast<boost::beast::http::status>(response.status));
  std::string_view connection = keep_alive_ ? "" : "Connection: close\r\n";
  // HTTP/1.0 clients need to be told.
  if (keep_alive_ && request.find("connection") != nullptr)
    connection = "Connection: keep-alive\r\n";
  output_.clear();
  append_all(output_, "HTTP/1.1 ", fmt::format_int(response.status).c_str(), " ",
             response.reason.empty() ? std::string_view(usual) : response.reason,
             "\r\nContent-Length: ", fmt::format_int(length).c_str(), "\r\n", response.headers,
             connection, "\r\n");
}

Task<> Connection::respond() {
  if (keep_alive_ && !parser_->is_done()) {
    // The handler left the body unread. Reading past a short one saves the connection.
    if (!awaits_continue_) co_await read_body(kPart);
    keep_alive_ = keep_alive_ && parser_->is_done();
  }
  const std::uint64_t size = response.body.size() + response.content.size();
  write_head(response.described_length.value_or(size));
  if (endpoint_->log != nullptr && !response.unlogged)
    endpoint_->log->record(peer_, request, response.status, size);
  const Impairment& impairment = response.impairment;
  if (impairment.dropped || impairment.cut_after || impairment.bytes_per_second != 0) {
    co_await send_impaired();
  } else if (request.method != "HEAD") {
    output_ += response.body;
    if (response.content.size() <= kPart / 2) {
      response.content.read_into(output_);
    } else {
      co_await send_large(response.content);
    }
  }
  co_await flush();
  // A pipelining client never makes this connection wait, so give the others a turn. After that
  // a busy client's next request has often come too, which saves a read that finds nothing.
  co_await yield();
}

Task<> Connection::send_large(const Content& content) {
  for (std::uint64_t sent = 0; sent < content.size();) {
    const Content part = content.slice(sent, kPart);
    const Content::Extent& extent =
        *std::ranges::upper_bound(content.extents(), sent, {}, &Content::Extent::end);
    const std::string file =
        tls_ == nullptr && part.extents().size() == 1 ? extent.piece->file() : "";
    if (file.empty()) {
      const std::function<void()> read = [&] {
        part.read_into(output_);
        seal_output();
      };
      co_await offload(read);
      sent += part.size();
      co_await flush();
      continue;
    }
    // From the page cache to the socket, on a worker since the disk may be slow.
    const std::uint64_t wanted = std::min<std::uint64_t>(extent.end - sent, 32 * kPart);
    std::uint64_t taken = 0;
    const std::function<void()> send_file = [&] {
      taken = File(file).send(part.extents().front().offset, wanted, socket_.native_handle());
    };
    co_await flush();
    co_await offload(send_file);
    sent += taken;
    if (taken == wanted) continue;
    const Completion ready =
        co_await Async([&](auto done) { socket_.async_wait(Socket::wait_write, std::move(done)); });
    if (ready.error) throw ConnectionLost{};
  }
}

void Connection::seal_output() {
  if (tls_ == nullptr) return;
  tls_->write(output_);
  output_.clear();
}

Task<> Connection::flush() {
  seal_output();
  return send(tls_ == nullptr ? output_ : sealed_output_);
}

Task<> Connection::send(std::string& bytes) {
  boost::system::error_code error;
  const std::size_t sent = bytes.empty() ? 0 : socket_.write_some(asio::buffer(bytes), error);
  if (sent < bytes.size()) {
    const Completion rest = co_await Async([&](auto done) {
      asio::async_write(socket_, asio::buffer(bytes) + sent, std::move(done));
    });
    if (rest.error) throw ConnectionLost{};
  }
  bytes.clear();
}

// Closing with input unread would reset the connection, and a client that is still sending would
// never see why it was refused.
Task<> Connection::linger() {
  if (tls_ != nullptr) {
    tls_->close();
    co_await flush();
  }
  socket_.shutdown(Socket::shutdown_send);
  patience_ = kLingerPatience;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{30};
  for (bool open = true; open && std::chrono::steady_clock::now() < deadline;) {
    input_.clear();
    open = co_await fill_from_socket(input_, 4 * kSmallRead);
  }
}

}  // namespace lazuli::http
