#pragma once

#include <functional>

#include "emulator/account/account.hpp"
#include "emulator/rest/http.hpp"

namespace lazuli::rest {

struct Call;
struct Route;

/// Azure's REST API over accounts. For one thread: the server's.
class Frontend {
 public:
  /// Gives null if there is no account of that name.
  using FindAccount = std::function<std::shared_ptr<Account>(std::string_view name)>;

  explicit Frontend(FindAccount find_account);

  Task<> serve(http::Exchange& exchange, Service service);

 private:
  /// Everything that can be decided before the body is read. Sets `route` as soon as it is known.
  Result<> admit(Call& call, const Route*& route);

  FindAccount find_account_;
  Random request_ids_;
};

}  // namespace lazuli::rest
