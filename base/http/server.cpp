#include "base/http/server.hpp"

#include <algorithm>
#include <boost/asio/post.hpp>
#include <future>
#include <list>
#include <thread>

#include "base/http/connection.hpp"
#include "base/http/pool_work.hpp"
#include "base/os/system.hpp"
#include "lazuli/result.hpp"

namespace lazuli::http {

using asio::ip::tcp;

std::string Address::url() const {
  std::string name = host == "0.0.0.0" ? "127.0.0.1" : host;
  if (name.find(':') != std::string::npos) name = "[" + (name == "::" ? "::1" : name) + "]";
  return (secure ? "https://" : "http://") + name + ":" + std::to_string(port);
}

class HttpServer::Loop {
 public:
  explicit Loop(AccessLog::Sink log)
      : log_(log ? std::make_unique<AccessLog>(std::move(log)) : nullptr) {}
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  // Once all have stopped nothing resumes a connection, so the members can go in any state.
  ~Loop() {
    stopping_ = true;
    lanes_.stop();
    for (asio::thread_pool* pool : {&pool_, &quick_pool_}) {
      pool->stop();
      pool->join();
    }
    for (Port& port : ports_) hang_up(port.acceptor.native_handle());
  }

  Address listen(const std::string& host, std::uint16_t port, Handler handler,
                 const TlsContext* tls) {
    const tcp::endpoint address = resolve(host, port);
    Acceptor acceptor(io_.get_executor(), address, listeners_reuse_addresses());
    Port& opened = ports_.emplace_back(Port{.acceptor = std::move(acceptor),
                                            .endpoint = {.handler = std::move(handler),
                                                         .lanes = &lanes_,
                                                         .pool = &pool_,
                                                         .quick_pool = &quick_pool_,
                                                         .log = log_.get(),
                                                         .tls = tls,
                                                         .stopping = &stopping_},
                                            .task = {}});
    opened.task = accept(opened);
    opened.task.start();
    return {.host = address.address().to_string(),
            .port = opened.acceptor.local_endpoint().port(),
            .loopback = address.address().is_loopback(),
            .secure = tls != nullptr};
  }

  void start() { lanes_.first().start(); }

  bool catch_up() {
    std::packaged_task<bool()> task([this] {
      while (io_.poll() != 0) {
      }
      return PoolWork::running_for_this_loop == 0;
    });
    std::future<bool> is_idle = task.get_future();
    asio::post(io_, [task = std::move(task)]() mutable { task(); });
    return is_idle.get();
  }

 private:
  using Acceptor = asio::basic_socket_acceptor<tcp, Executor>;

  struct Port {
    Acceptor acceptor;
    Endpoint endpoint;
    Task<> task;
  };

  // Clients given `localhost` try IPv4, but not all of them try IPv6.
  tcp::endpoint resolve(const std::string& host, std::uint16_t port) {
    const auto found = tcp::resolver(io_).resolve(host, std::to_string(port));
    const auto v4 = std::find_if(found.begin(), found.end(), [](const auto& entry) {
      return entry.endpoint().address().is_v4();
    });
    return (v4 != found.end() ? v4 : found.begin())->endpoint();
  }

  Task<> accept(Port& port) {
    Timer pause(io_.get_executor());
    while (true) {
      Socket socket(io_.get_executor());
      const Completion accepted =
          co_await Async([&](auto done) { port.acceptor.async_accept(socket, std::move(done)); });
      if (accepted.error) {
        // Most likely out of descriptors. Clients wait in the backlog until some come free.
        pause.expires_after(std::chrono::milliseconds{20});
        co_await Async([&](auto done) { pause.async_wait(std::move(done)); });
        continue;
      }
      const auto slot = connections_.emplace(connections_.end());
      *slot = converse(std::move(socket), port.endpoint, slot);
      slot->start();
    }
  }

  Task<> converse(Socket socket, const Endpoint& endpoint, std::list<Task<>>::iterator slot) {
    Connection connection(std::move(socket), endpoint);
    co_await connection.run();
    hand_over(connection.lane(), lanes_.first(), [this, slot] { connections_.erase(slot); });
  }

  std::unique_ptr<AccessLog> log_;
  std::atomic<bool> stopping_ = false;
  Lanes lanes_;
  /// It accepts all connections.
  asio::io_context& io_ = lanes_.first().io;
  asio::thread_pool pool_{4};
  /// More threads than free cores would only take turns, and wake more often.
  asio::thread_pool quick_pool_{std::clamp(std::thread::hardware_concurrency(), 2U, 5U) - 1};
  std::list<Port> ports_;
  std::list<Task<>> connections_;
};

HttpServer::HttpServer(AccessLog::Sink log) : loop_(std::make_unique<Loop>(std::move(log))) {}

HttpServer::~HttpServer() = default;

Address HttpServer::listen(const std::string& host, std::uint16_t port, std::string_view purpose,
                           Handler handler, const TlsContext* tls) {
  try {
    return loop_->listen(host, port, std::move(handler), tls);
  } catch (const boost::system::system_error& cause) {
    const std::string advice =
        cause.code() == asio::error::address_in_use
            ? "Address already in use; stop the program that has this port, such as Azurite or "
              "another Lazuli, or choose another port"
            : cause.code().message() + "; choose another address or port";
    throw InputError("cannot listen on " + host + ":" + std::to_string(port) + " for " +
                     std::string(purpose) + ": " + advice);
  }
}

void HttpServer::start() { loop_->start(); }

bool HttpServer::catch_up() { return loop_->catch_up(); }

}  // namespace lazuli::http
