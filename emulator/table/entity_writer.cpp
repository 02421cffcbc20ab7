#include <cmath>

#include "base/crypto.hpp"
#include "base/text/text.hpp"
#include "emulator/table/entity_json.hpp"
#include "emulator/table/packed_properties.hpp"

namespace lazuli {
namespace {

void append_quoted(std::string& out, std::string_view plain) { append_all(out, "\"", plain, "\""); }

struct ValueWriter {
  void operator()(std::string_view text) const { append_json_string(out, text); }
  void operator()(bool flag) const { out += flag ? "true" : "false"; }
  void operator()(std::int32_t number) const { append_number(out, number); }
  void operator()(std::int64_t number) const {
    append_number(out += '"', number);
    out += '"';
  }
  void operator()(double number) const {
    if (std::isnan(number)) {
      append_quoted(out, "NaN");
    } else if (std::isinf(number)) {
      append_quoted(out, number > 0 ? "Infinity" : "-Infinity");
    } else {
      // Only its point or exponent tells a Double from an Int32. Azure's JSON has no -0.0.
      const std::size_t start = out.size();
      append_number(out, number == 0 ? 0.0 : number);
      if (out.find_first_of(".e", start) == std::string::npos) out += ".0";
    }
  }
  void operator()(DateTime time) const { append_quoted(out, DateTimeText(time).view()); }
  void operator()(const Guid& guid) const { append_quoted(out, guid.text()); }
  void operator()(BinaryView binary) const { append_quoted(out, to_base64(binary.bytes)); }

  std::string& out;
};

/// Whether JSON's own types would say something else.
bool needs_annotation(const PropertyView& property) {
  if (property.type == EdmType::real) return !std::isfinite(property.as<double>());
  return property.type >= EdmType::int64;
}

// A stored property's name is an identifier, with nothing to escape.
void append_property(std::string& out, const PropertyView& property, MetadataLevel level) {
  if (level != MetadataLevel::none && needs_annotation(property))
    append_all(out, "\"", property.name, R"(@odata.type":")", name_of(property.type), "\",");
  append_all(out, "\"", property.name, "\":");
  property.visit(ValueWriter{out});
  out += ',';
}

void append_timestamp(std::string& out, const DateTimeText& timestamp, MetadataLevel level) {
  if (level == MetadataLevel::full) out += R"("Timestamp@odata.type":"Edm.DateTime",)";
  append_all(out, R"("Timestamp":")", timestamp.view(), "\",");
}

}  // namespace

void append_member(std::string& out, std::string_view name, std::string_view text) {
  append_json_string(out, name);
  append_json_string(out += ':', text);
  out += ',';
}

void append_etag(std::string& out, const DateTimeText& timestamp) {
  timestamp.append_tag(out, R"("odata.etag":"W/\")", R"(\"",)");
}

void append_members(std::string& out, const Entity& entity, const DateTimeText& timestamp,
                    MetadataLevel level, std::span<const std::string_view> selection) {
  const PackedProperties properties(entity.properties);
  if (selection.empty()) {
    append_json_string(out += R"("PartitionKey":)", entity.partition_key);
    append_json_string(out += R"(,"RowKey":)", entity.row_key);
    append_timestamp(out += ',', timestamp, level);
    for (const PropertyView& property : properties) append_property(out, property, level);
  }
  for (const std::string_view name : selection) {
    if (name == kPartitionKey) {
      append_member(out, name, entity.partition_key);
    } else if (name == kRowKey) {
      append_member(out, name, entity.row_key);
    } else if (name == kTimestamp) {
      append_timestamp(out, timestamp, level);
    } else if (const auto property = properties.find(name)) {
      append_property(out, *property, level);
    } else {
      append_json_string(out, name);
      out += ":null,";
    }
  }
}

}  // namespace lazuli
