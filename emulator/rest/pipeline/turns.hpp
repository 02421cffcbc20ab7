#pragma once

#include <functional>
#include <memory>

#include "base/http/message.hpp"
#include "emulator/account/gate.hpp"

// How the event loop uses a gate without ever waiting for it, so that no request delays another.
// Each account has one lane of the server, on which all its turns are taken.
namespace lazuli::rest {

/// Returns once a call on `resource` would be quick: the account is not paused, and what has
/// expired there is gone. That holds until the caller next suspends.
Task<> take_turn(http::Exchange& exchange, Gate& gate, Service service = {},
                 std::string_view resource = {});
/// Likewise, and no other call is waiting for a commit.
Task<> take_turn_alone(http::Exchange& exchange, Gate& gate, Service service = {},
                       std::string_view resource = {});

/// `commit` may be null.
Task<Settled> settle(http::Exchange& exchange, Gate& gate, std::shared_ptr<Commit> commit);

using BulkWork = std::function<void(const Gate::Pause&)>;

/// Runs `work` on another thread, while the account's calls wait and all others go on.
Task<> in_bulk(http::Exchange& exchange, Gate& gate, const BulkWork& work);

/// One uncounted call, in a commit of its own. `request` must be a named object.
template <Request R>
Task<ResultOf<R>> call_in_turn(http::Exchange& exchange, Gate& gate, const R& request) {
  co_await take_turn_alone(exchange, gate, info(R::kOperation).service(), resource_of(request));
  auto staged = gate.stage(request, kUncounted);
  const Settled settled = co_await settle(exchange, gate, staged.commit);
  if (!settled.stored) co_return settled.stored.error();
  co_return std::move(staged.result);
}

}  // namespace lazuli::rest
