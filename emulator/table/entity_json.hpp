#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/text/json_writing.hpp"
#include "emulator/table/values.hpp"

// An entity in Azure's JSON, which is also its form in seed files.
namespace lazuli {

/// How much a response says about types and addresses: its `odata=` level.
enum class MetadataLevel : std::uint8_t { none, minimal, full };

struct ParsedEntity {
  Entity entity;
  /// Whether the text had both keys.
  bool has_keys = false;
};

/// Leaves out null properties, annotations and the timestamp. It checks the text, and not Azure's
/// limits.
Result<ParsedEntity> parse_entity(std::string_view text);

/// Appends `"name":"text",`.
void append_member(std::string& out, std::string_view name, std::string_view text);
/// Likewise the member `odata.etag`.
void append_etag(std::string& out, const DateTimeText& timestamp);

/// Appends the entity's members, each with a comma after it. `timestamp` is the entity's. With a
/// `selection` it appends just those, and null for the ones that the entity lacks.
void append_members(std::string& out, const Entity& entity, const DateTimeText& timestamp,
                    MetadataLevel level, std::span<const std::string_view> selection = {});

}  // namespace lazuli
