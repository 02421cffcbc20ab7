// The calls that change entities, alone and in transactions.

#include <boost/unordered/unordered_flat_set.hpp>
#include <string>
#include <utility>

#include "emulator/table/limits.hpp"
#include "emulator/table/table.hpp"

namespace lazuli {
namespace {

Result<> check_write(Operation operation, const Entity& entity) {
  if (operation < Operation::insert_entity || operation > Operation::delete_entity)
    return invalid_input(std::string(info(operation).name) + " is not a change to an entity.");
  return operation == Operation::delete_entity ? check_keys(entity) : check_entity(entity);
}

/// What can be said without a look at the table.
Result<> check_changes(const EntityGroupTransaction& request) {
  if (request.changes.size() > kMostChanges) return of_change(too_many_changes(), 0);
  boost::unordered_flat_set<std::string_view> rows(request.changes.size());
  std::size_t size = 0;
  for (const auto& [operation, entity, if_match] : request.changes) {
    const std::size_t index = rows.size();
    if (const Result<> valid = check_write(operation, entity); !valid)
      return of_change(valid.error(), index);
    if (entity.partition_key != request.partition())
      return of_change(errors::kCommandsInBatchActOnDifferentPartitions, index);
    if (!rows.insert(entity.row_key).second) return of_change(errors::kInvalidDuplicateRow, index);
    size += payload_of(entity);
  }
  if (size > kLargestChangeSet) return body_too_large(kLargestChangeSet);
  return Done{};
}

}  // namespace

Result<EntityPtr> TableService::write(std::string_view table, Operation operation,
                                      const Entity& entity, std::string_view if_match, Time now) {
  if (const Result<> valid = check_write(operation, entity); !valid) return valid.error();
  const Result<Table*> found = open(table);
  if (!found) return found.error();
  return (*found)->write(operation, entity, if_match, now);
}

Result<> TableService::apply(const DeleteEntity& request, Moment at) {
  const Entity keys{.partition_key = request.partition_key, .row_key = request.row_key};
  const auto erased =
      write(request.table, Operation::delete_entity, keys, request.if_match, at.now);
  return erased ? Result<>(Done{}) : erased.error();
}

// The gate takes back all that a failed call has done.
ResultOf<EntityGroupTransaction> TableService::apply(const EntityGroupTransaction& request,
                                                     Moment at) {
  std::vector<EntityPtr> written;
  if (request.changes.empty()) return written;
  if (const Result<> valid = check_changes(request); !valid) return valid.error();
  const Result<Table*> table = open(request.table);
  if (!table) return of_change(table.error(), 0);
  written.reserve(request.changes.size());
  for (const auto& [operation, entity, if_match] : request.changes) {
    Result<EntityPtr> result = (*table)->write(operation, entity, if_match, at.now);
    if (!result) return of_change(result.error(), written.size());
    written.push_back(*std::move(result));
  }
  return written;
}

}  // namespace lazuli
