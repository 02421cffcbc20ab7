#pragma once

#include "emulator/rest/route.hpp"

namespace lazuli::rest {

/// Fills in the call's URL, account name, level, resource and item.
Result<> read_address(Call& call);

Result<const Route*> find_route(const Call& call);

}  // namespace lazuli::rest
