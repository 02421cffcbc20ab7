#pragma once

#include "emulator/rest/route.hpp"

namespace lazuli::rest {

/// Reads the body that a route takes, within its limit, into the call. Large content goes straight
/// to the account's store.
Task<> take_body(http::Exchange& exchange, Call& call, Body body);

}  // namespace lazuli::rest
