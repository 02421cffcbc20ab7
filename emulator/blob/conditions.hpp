#pragma once

#include "emulator/blob/requests.hpp"

namespace lazuli {

/// For a read: 412 if the resource is not the expected one, else 304 if the caller has it already.
Result<> check_read(const Conditions& conditions, const Revision& current, ApiVersion version);

/// For a change to something that exists: any condition that fails is 412.
Result<> check_write(const Conditions& conditions, const Revision& current);

/// For a call that creates or replaces a blob. `current` is null if there is none.
Result<> check_replace(const Conditions& conditions, const Revision* current);

}  // namespace lazuli
