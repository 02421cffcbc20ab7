#include "emulator/table/stored_entity.hpp"

#include <cstring>

#include "emulator/table/entity_json.hpp"
#include "emulator/table/limits.hpp"
#include "emulator/table/packed_properties.hpp"

namespace lazuli {
namespace {

constexpr std::size_t kLargestWithJson = 2048;

}  // namespace

StoredEntity::~StoredEntity() { ::operator delete(json_.load(std::memory_order_relaxed)); }

std::size_t StoredEntity::json_size() const {
  constexpr std::size_t kTagKeysAndTime = 160;
  constexpr std::size_t kAroundAValue = 24;
  return kTagKeysAndTime + payload_of(*this) + (properties.size() * kAroundAValue);
}

std::int64_t StoredEntity::footprint() const {
  constexpr std::size_t kIndexAndCounts = 96;
  return static_cast<std::int64_t>(kIndexAndCounts + sizeof(StoredEntity) + partition_key.size() +
                                   row_key.size() + PackedProperties(properties).bytes().size() +
                                   (payload_of(*this) > kLargestWithJson ? 0 : json_size()));
}

void StoredEntity::append_json(std::string& out) const {
  std::uint32_t size = 0;
  if (const char* kept = json_.load(std::memory_order_acquire)) {
    std::memcpy(&size, kept, sizeof size);
    out.append(kept + sizeof size, size);
    return;
  }
  const std::size_t start = out.size();
  const DateTimeText time(timestamp);
  append_etag(out, time);
  append_members(out, *this, time, MetadataLevel::minimal);
  close_json(out, '}');
  if (payload_of(*this) > kLargestWithJson) return;
  size = static_cast<std::uint32_t>(out.size() - start);
  auto* copy = static_cast<char*>(::operator new(sizeof size + size));
  std::memcpy(copy, &size, sizeof size);
  out.copy(copy + sizeof size, size, start);
  if (char* none = nullptr; !json_.compare_exchange_strong(none, copy)) ::operator delete(copy);
}

}  // namespace lazuli
