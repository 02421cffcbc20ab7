#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emulator/core/result.hpp"
#include "emulator/core/time.hpp"

namespace lazuli {

/// Terms that a queue or container keeps for the signatures that name them.
struct AccessPolicy {
  std::string id{};
  std::optional<Time> start{};
  std::optional<Time> expiry{};
  std::string permissions{};
};

/// `permissions` holds the letters that the service knows.
Result<> check_policies(const std::vector<AccessPolicy>& policies, std::string_view permissions);

}  // namespace lazuli
