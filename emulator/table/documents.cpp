// The stored form of tables and entities.

#include <memory>
#include <stdexcept>
#include <utility>

#include "emulator/core/document_codec.hpp"
#include "emulator/table/entity_json.hpp"
#include "emulator/table/stored_entity.hpp"

namespace lazuli {

BOOST_DESCRIBE_STRUCT(TableRecord, (), (name, policies))

template std::string to_document(const TableRecord&);
template TableRecord from_document(std::string_view, Loading&);

template <>
std::string to_document(const EntityRecord& record) {
  constexpr std::size_t kUsualSize = 384;
  std::string document;
  document.reserve(kUsualSize);
  append_members(document += '{', *record.entity, DateTimeText(record.entity->timestamp),
                 MetadataLevel::minimal);
  close_json(document, '}');
  return document;
}

template <>
EntityRecord from_document(std::string_view document, Loading& /*loading*/) {
  Result<ParsedEntity> parsed = parse_entity(document);
  if (!parsed || !parsed->has_keys) throw std::runtime_error("an entity is damaged");
  return {.entity = std::make_shared<StoredEntity>(std::move(parsed->entity))};
}

}  // namespace lazuli
