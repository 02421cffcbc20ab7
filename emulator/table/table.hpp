#pragma once

#include "emulator/table/entity_index.hpp"
#include "emulator/table/table_service.hpp"

namespace lazuli {

/// One table's entities, in the order of their keys.
class TableService::Table {
 public:
  explicit Table(Transaction& transaction)
      : transaction_(transaction), charge_(transaction.budget()) {}

  [[nodiscard]] const EntityIndex& entities() const { return index_; }
  [[nodiscard]] std::int64_t footprint() const { return charge_.bytes(); }

  /// Takes in a `StoredEntity` whose row is there already.
  void restore(EntityRecord entity);
  /// One of the six writes, for an entity that has been checked. Gives null for a delete.
  Result<EntityPtr> write(Operation operation, const Entity& entity, std::string_view if_match,
                          Time now);
  /// Erases the entities' rows, for a table that is about to go.
  void release();

  TableRecord record;

 private:
  void insert(EntityIndex::Place place, const EntityPtr& entity);
  void replace(EntityIndex::Place place, const EntityPtr& entity);
  void erase(EntityIndex::Place place);

  Transaction& transaction_;
  EntityIndex index_;
  EntityIndex::Place last_written_;
  Charge charge_;
};

}  // namespace lazuli
