// The stored form of tables and entities.

#include <cstring>
#include <memory>
#include <utility>

#include "emulator/core/document_codec.hpp"
#include "emulator/table/packed_properties.hpp"
#include "emulator/table/stored_entity.hpp"

namespace lazuli {

BOOST_DESCRIBE_STRUCT(TableRecord, (), (name, policies))

template std::string to_document(const TableRecord&);
template TableRecord from_document(std::string_view, Loading&);

// The timestamp in ticks, both keys as sized bytes, and then the properties as they are packed.
template <>
std::string to_document(const EntityRecord& record) {
  const Entity& entity = *record.entity;
  const std::string_view properties = PackedProperties(entity.properties).bytes();
  const std::int64_t ticks = entity.timestamp.time_since_epoch().count();
  std::string document(sizeof ticks + sized_length(entity.partition_key) +
                           sized_length(entity.row_key) + properties.size(),
                       '\0');
  std::memcpy(document.data(), &ticks, sizeof ticks);
  char* room = put_sized(put_sized(&document[sizeof ticks], entity.partition_key), entity.row_key);
  properties.copy(room, properties.size());
  return document;
}

template <>
EntityRecord from_document(std::string_view document, Loading& /*loading*/) {
  std::int64_t ticks = 0;
  std::memcpy(&ticks, take_bytes(document, sizeof ticks).data(), sizeof ticks);
  Entity entity{.timestamp = DateTime(DateTime::duration(ticks))};
  entity.partition_key = take_sized(document);
  entity.row_key = take_sized(document);
  entity.properties = PackedProperties::restore(document);
  return {.entity = std::make_shared<StoredEntity>(std::move(entity))};
}

}  // namespace lazuli
