#pragma once

#include <atomic>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <optional>
#include <string>

#include "base/http/access_log.hpp"
#include "base/http/lane.hpp"
#include "base/http/request_parser.hpp"
#include "base/http/tls.hpp"

namespace lazuli::http {

/// What the connections of one port share.
struct Endpoint {
  Handler handler;
  Lanes* lanes;
  /// For work that may be long or wait for the disk, and for work that is short.
  asio::thread_pool* pool;
  asio::thread_pool* quick_pool;
  /// May be null.
  AccessLog* log;
  /// Null for plain HTTP.
  const TlsContext* tls;
  const std::atomic<bool>* stopping;
};

/// HTTP/1.1 on one socket: reads each request, calls the handler, and writes its response.
class Connection final : public Exchange {
 public:
  Connection(Socket socket, const Endpoint& endpoint);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  [[nodiscard]] Lane& lane() const { return *lane_; }

  /// Ends when the client leaves. It throws nothing.
  Task<> run();

  Task<BodyState> read_body(std::uint64_t limit) override;
  Task<> stream_body(std::span<const Sink> sinks) override;
  Task<> offload(const std::function<void()>& work) override;
  Task<> work_on(std::uint64_t bytes, const std::function<void()>& work) override;
  void require_client() const override;
  [[nodiscard]] bool is_on_lane(std::size_t number) const override {
    return number == lane_place_ || endpoint_->lanes->place_of(number) == lane_place_;
  }
  Task<> change_lane(std::size_t number) override;
  Task<> yield() override;
  Task<> wait_for_lull() override { return lane_->lull.wait(); }
  Task<> wait(Duration timeout, Bell* bell) override;
  Task<> wait_for_client(Duration timeout, Bell* bell) override;

  /// Is called once a second. It ends a connection whose client has owed bytes for too long.
  void count_silence();

 private:
  Task<> converse();
  /// False if the client left between requests.
  Task<bool> read_head();
  /// Moves what has arrived of the body to `request.body`; false if its chunks are malformed.
  Task<bool> read_more_body(std::size_t room);
  Task<bool> fill(std::size_t room);
  Task<bool> fill_from_tls(std::size_t room);
  Task<bool> fill_from_socket(boost::beast::flat_buffer& buffer, std::size_t room);
  Task<> respond();
  Task<> send_impaired();
  Task<> send_large(const Content& content);
  void write_head(std::uint64_t length);
  /// Encrypts the output, if this is TLS.
  void seal_output();
  Task<> flush();
  /// Sends `bytes` as they are, and empties them.
  Task<> send(std::string& bytes);
  Task<> linger();
  Task<> sleep_on(std::shared_ptr<Timer> timer, Bell* bell);

  Socket socket_;
  const Endpoint* endpoint_;
  Lane* lane_;
  std::size_t lane_place_ = 0;
  std::list<Connection*>::iterator listed_;
  Socket::native_handle_type descriptor_;
  std::string peer_;
  boost::beast::flat_buffer input_;
  std::string output_;
  /// What is on the wire, and the session, which is null for plain HTTP.
  boost::beast::flat_buffer sealed_input_;
  std::string sealed_output_;
  std::unique_ptr<TlsSession> tls_;
  /// Made anew for each request.
  std::optional<RequestParser> parser_storage_;
  RequestParser* parser_ = nullptr;
  bool awaits_continue_ = false;
  bool keep_alive_ = true;
  /// The seconds that the client has for its next bytes; 0 between requests, when it owes none.
  int patience_ = 0;
  /// How long the open read has waited; absent if none is open.
  std::optional<int> silence_;
};

}  // namespace lazuli::http
