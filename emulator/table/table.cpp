#include "emulator/table/table.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "emulator/table/limits.hpp"
#include "emulator/table/packed_properties.hpp"
#include "emulator/table/stored_entity.hpp"

namespace lazuli {
namespace {

/// After a restart, timestamps may be ahead of the clock by this much.
constexpr DateTime::duration kStampStride = std::chrono::milliseconds(10);

std::int64_t footprint_of(const Entity& entity) { return StoredEntity::of(entity).footprint(); }

Result<> check_condition(std::string_view if_match, const Entity* current) {
  const std::optional<DateTime> wanted = parse_etag(if_match);
  if (!wanted && if_match != "*") {
    return invalid_input("The etag value " + cited(if_match) +
                         " specified in one of the request headers is not valid. Please make sure "
                         "only one etag value is specified and is valid.");
  }
  if (current == nullptr) return errors::kResourceNotFound;
  if (wanted && *wanted != current->timestamp) return errors::kUpdateConditionNotSatisfied;
  return Done{};
}

/// A property that is there already keeps its place.
Properties merged(const Properties& before, const Properties& changes) {
  std::vector<PropertyView> all;
  all.reserve(before.size() + changes.size());
  for (const PropertyView& property : PackedProperties(before)) all.push_back(property);
  for (const PropertyView& property : PackedProperties(changes)) {
    const auto old = std::ranges::find(all, property.name, &PropertyView::name);
    if (old == all.end()) {
      all.push_back(property);
    } else {
      *old = property;
    }
  }
  return PackedProperties::pack(all);
}

}  // namespace

void TableService::Table::restore(EntityRecord entity) {
  charge_.add(footprint_of(*entity.entity));
  last_written_ = index_.place_near(last_written_, *entity.entity);
  index_.insert(last_written_, std::move(entity));
}

Result<EntityPtr> TableService::Table::write(Operation operation, const Entity& entity,
                                             std::string_view if_match, Time now) {
  using enum Operation;
  const EntityIndex::Place place = last_written_ = index_.place_near(last_written_, entity);
  const EntityRecord* found = index_.find_at(place, entity);
  const bool exists = found != nullptr;
  const Entity* current = exists ? found->entity.get() : nullptr;
  if (operation == insert_entity && exists) return errors::kEntityAlreadyExists;
  if (operation == update_entity || operation == merge_entity || operation == delete_entity) {
    if (const Result<> met = check_condition(if_match, current); !met) return met.error();
  }
  if (operation == delete_entity) {
    erase(place);
    return EntityPtr();
  }

  const bool merges = exists && (operation == merge_entity || operation == insert_or_merge_entity);
  auto changed = std::make_shared<StoredEntity>(entity);
  if (merges) {
    changed->properties = merged(current->properties, entity.properties);
    if (const Result<> valid = check_entity(*changed); !valid) return valid.error();
  }
  changed->timestamp = DateTime(DateTime::duration(transaction_.next_in(
      Series::entity_stamp, DateTime(now).time_since_epoch().count(), kStampStride.count())));
  EntityPtr next = std::move(changed);
  if (exists) {
    replace(place, next);
  } else {
    insert(place, next);
  }
  return next;
}

void TableService::Table::insert(EntityIndex::Place place, const EntityPtr& entity) {
  EntityRecord added{.key = transaction_.next_key(), .table = record.key, .entity = entity};
  transaction_.charge(charge_, footprint_of(*entity));
  transaction_.put(added);
  index_.insert(place, std::move(added));
  // Whatever takes it out of the index is undone before this is.
  transaction_.on_rollback([this, kept = entity.get()] { index_.erase(index_.place_of(*kept)); });
}

void TableService::Table::replace(EntityIndex::Place place, const EntityPtr& entity) {
  const EntityPtr before = std::exchange(index_[place].entity, entity);
  transaction_.on_rollback([this, before] { index_[index_.place_of(*before)].entity = before; });
  transaction_.charge(charge_, footprint_of(*entity) - footprint_of(*before));
  transaction_.put(index_[place]);
}

void TableService::Table::erase(EntityIndex::Place place) {
  const EntityRecord before = index_.erase(place);
  transaction_.on_rollback(
      [this, before] { index_.insert(index_.place_of(*before.entity), before); });
  transaction_.charge(charge_, -footprint_of(*before.entity));
  transaction_.erase(RecordKind::entity, before.key);
}

void TableService::Table::release() {
  if (index_.size() > kFewRecords) {
    transaction_.erase_children(RecordKind::entity, record.key);
  } else {
    index_.for_each(
        [&](const EntityRecord& entity) { transaction_.erase(RecordKind::entity, entity.key); });
  }
  transaction_.charge(charge_, -charge_.bytes());
}

}  // namespace lazuli
