#include "emulator/table/entity_index.hpp"

namespace lazuli {

EntityIndex::Place EntityIndex::place_of(KeyView key) const {
  return seek([&](const EntityRecord& record) { return KeyView(*record.entity) < key; });
}

EntityIndex::Place EntityIndex::place_near(Place hint, KeyView key) const {
  return seek_near(hint, [&](const EntityRecord& record) { return KeyView(*record.entity) < key; });
}

const EntityRecord* EntityIndex::find_at(Place place, KeyView key) const {
  const EntityRecord* record = at(place);
  return record != nullptr && std::is_eq(key <=> *record->entity) ? record : nullptr;
}

EntityIndex::Place EntityIndex::step_from(Place place) const {
  constexpr std::size_t kFetchedAhead = 16;
  if (const EntityRecord* record = ahead_of(place, kFetchedAhead)) {
    // An entity's reference count lies just before it.
    const char* start = reinterpret_cast<const char*>(record->entity.get());
    for (const int offset : {-8, 48, 104}) __builtin_prefetch(start + offset);
  }
  return after(place);
}

}  // namespace lazuli
