#include "emulator/account/call_record.hpp"

#include "emulator/table/entity_json.hpp"
#include "emulator/table/packed_properties.hpp"

namespace lazuli {

Subject subject_of(const Entity& entity, bool is_written) {
  Subject subject{.name = entity.partition_key + "/" + entity.row_key};
  if (!is_written) return subject;
  // The service's own timestamp is no part of what was written.
  std::vector<std::string_view> names{kPartitionKey, kRowKey};
  for (const PropertyView& property : PackedProperties(entity.properties))
    names.push_back(property.name);
  subject.text += '{';
  append_members(subject.text, entity, DateTimeText(DateTime{}), MetadataLevel::none, names);
  close_json(subject.text, '}');
  return subject;
}

}  // namespace lazuli
