#pragma once

#include <cstddef>
#include <string_view>

#include "lazuli/table_requests.hpp"

// What Azure allows as a table's name and as an entity.
namespace lazuli {

inline constexpr std::size_t kMostChanges = 100;
inline constexpr std::size_t kLargestChangeSet = std::size_t{4} << 20;

Result<> check_table_name(std::string_view name);

Result<> check_keys(const Entity& entity);
/// Checks its keys too.
Result<> check_entity(const Entity& entity);

/// The bytes of its keys, and of its properties' names and values.
std::size_t payload_of(const Entity& entity);
std::size_t payload_of(const EntityPage& page);

Error too_many_changes();
/// `error`, as that of one change in a transaction.
Error of_change(Error error, std::size_t index);

}  // namespace lazuli
