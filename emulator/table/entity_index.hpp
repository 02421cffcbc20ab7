#pragma once

#include "emulator/core/sorted_blocks.hpp"
#include "emulator/table/values.hpp"
#include "lazuli/records.hpp"

namespace lazuli {

/// Entities in the order of their keys.
class EntityIndex : public SortedBlocks<EntityRecord> {
 public:
  /// The place of the first entity that is not before `key`.
  [[nodiscard]] Place place_of(KeyView key) const;
  /// The same, and quicker if that is in the block of `hint`, which may be spoilt.
  [[nodiscard]] Place place_near(Place hint, KeyView key) const;
  /// Null unless the entity there has `key`.
  [[nodiscard]] const EntityRecord* find_at(Place place, KeyView key) const;
  /// The next place of a scan, which this keeps from waiting for memory at every step.
  [[nodiscard]] Place step_from(Place place) const;
};

}  // namespace lazuli
