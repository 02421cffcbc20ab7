#pragma once

#include <string>
#include <utility>
#include <vector>

#include "emulator/core/result.hpp"

namespace lazuli {

/// Names and values, in the order given. Names keep their case but compare without it.
using Metadata = std::vector<std::pair<std::string, std::string>>;

Result<> check_metadata(const Metadata& metadata);
bool same_metadata(const Metadata& left, const Metadata& right);

}  // namespace lazuli
