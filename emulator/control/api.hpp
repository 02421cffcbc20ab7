#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/http/message.hpp"
#include "lazuli/emulator.hpp"

namespace lazuli::control {

/// No account can have this name, so no Azure path is hidden.
inline constexpr std::string_view kPrefix = "/_lazuli";

/// What the control API's calls act on.
struct Site {
  using Snapshots = std::map<std::string, std::shared_ptr<AccountState>>;

  /// Each call begins on this lane, and comes back to it before it touches `snapshots`.
  static constexpr std::size_t kLane = 0;

  Emulator* emulator;
  std::function<std::string(const Account&)> connection_string;
  std::map<std::weak_ptr<Account>, Snapshots, std::owner_less<>> snapshots{};
};

/// The JSON API and the dashboard under `/_lazuli/`. Its calls are not counted.
class Api {
 public:
  /// With an empty `token`, only loopback host names are served.
  Api(Emulator& emulator, std::string token,
      std::function<std::string(const Account&)> connection_string)
      : site_{.emulator = &emulator, .connection_string = std::move(connection_string)},
        token_(std::move(token)) {}

  Task<> serve(http::Exchange& exchange);

 private:
  Task<> dispatch(http::Exchange& exchange);

  Site site_;
  std::string token_;
};

}  // namespace lazuli::control
