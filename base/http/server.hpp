#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/http/access_log.hpp"
#include "base/http/message.hpp"

namespace lazuli::http {

class TlsContext;

struct Address {
  std::string host;
  std::uint16_t port = 0;
  bool loopback = true;
  bool secure = false;

  /// As `http://127.0.0.1:10000`. For "every address" it names loopback, which a client can reach.
  [[nodiscard]] std::string url() const;
};

/// Serves any number of ports from background threads, until it is destroyed.
class HttpServer {
 public:
  /// An empty `log` logs nothing.
  explicit HttpServer(AccessLog::Sink log = {});
  ~HttpServer();

  /// Before `start`. Port 0 picks a free one. Throws `InputError` if the address cannot be used;
  /// `purpose` names the port in that message. With `tls`, which must outlive the server, it speaks
  /// HTTPS.
  Address listen(const std::string& host, std::uint16_t port, std::string_view purpose,
                 Handler handler, const TlsContext* tls = nullptr);
  void start();
  /// Serves all that has reached its first lane. False if some of that still goes on in another
  /// thread.
  bool catch_up();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace lazuli::http
