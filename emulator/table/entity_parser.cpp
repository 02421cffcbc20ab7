#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <functional>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "base/invariant.hpp"
#include "base/text/text.hpp"
#include "emulator/table/entity_json.hpp"
#include "emulator/table/packed_properties.hpp"

namespace lazuli {
namespace {

namespace json = boost::json;

constexpr std::string_view kTypeSuffix = "@odata.type";
/// Far more than an entity may have, since nulls and annotations are members too.
constexpr std::size_t kMostMembers = 2048;

constexpr std::size_t kRoomKept = std::size_t{64} << 10;

struct Member {
  enum class Form : std::uint8_t { null, string, number, boolean };

  std::string_view name;
  /// A number as it was written, so that it is rounded once and `3.0` stays a Double.
  std::string_view text;
  Form form = Form::null;
};

/// Gathers the members of one flat object from Boost.JSON's parser.
struct Gatherer {
  using Code = json::error_code;
  using Text = json::string_view;

  // NOLINTBEGIN(readability-identifier-naming)
  static constexpr std::size_t max_array_size = 0;
  static constexpr std::size_t max_object_size = kMostMembers;
  static constexpr std::size_t max_key_size = std::numeric_limits<std::size_t>::max();
  static constexpr std::size_t max_string_size = max_key_size;
  // NOLINTEND(readability-identifier-naming)

  static bool on_document_begin(Code& /*code*/) { return true; }
  static bool on_document_end(Code& /*code*/) { return true; }
  static bool on_object_begin(Code& /*code*/) { return true; }
  static bool on_object_end(std::size_t /*size*/, Code& /*code*/) { return true; }
  static bool on_array_begin(Code& /*code*/) { return true; }
  static bool on_array_end(std::size_t /*size*/, Code& /*code*/) { return true; }
  static bool on_comment_part(Text /*text*/, Code& /*code*/) { return true; }
  static bool on_comment(Text /*text*/, Code& /*code*/) { return true; }

  bool on_key_part(Text part, std::size_t /*size*/, Code& /*code*/) { return add(part); }
  bool on_key(Text part, std::size_t /*size*/, Code& /*code*/) {
    name = ending_with(part);
    return true;
  }
  bool on_string_part(Text part, std::size_t /*size*/, Code& /*code*/) { return add(part); }
  bool on_number_part(Text part, Code& /*code*/) { return add(part); }

  bool on_string(Text part, std::size_t /*size*/, Code& /*code*/) {
    return end(Member::Form::string, part);
  }
  bool on_int64(std::int64_t /*value*/, Text part, Code& /*code*/) {
    return end(Member::Form::number, part);
  }
  bool on_uint64(std::uint64_t /*value*/, Text part, Code& /*code*/) {
    return end(Member::Form::number, part);
  }
  bool on_double(double /*value*/, Text part, Code& /*code*/) {
    return end(Member::Form::number, part);
  }
  bool on_bool(bool flag, Code& /*code*/) {
    return end(Member::Form::boolean, flag ? "true" : "false");
  }
  bool on_null(Code& /*code*/) { return end(Member::Form::null, {}); }

  void begin(std::string_view document) {
    if (letters.size() < document.size() || letters.size() > std::max(document.size(), kRoomKept))
      letters = std::string(document.size(), '\0');
    source = document;
    used = gathered = 0;
    name = {};
    values.clear();
    types.clear();
  }

  /// The parts of one text come one after another.
  bool add(Text part) {
    invariant(part.size() <= letters.size() - used, "no text is longer than its JSON");
    used += part.copy(&letters[used], part.size());
    gathered += part.size();
    return true;
  }

  /// A text without escapes comes in one part, which lies in the source and needs no copy.
  std::string_view ending_with(Text part) {
    const std::less_equal<> in_order;
    if (gathered == 0 && in_order(source.data(), part.data()) &&
        in_order(part.data() + part.size(), source.data() + source.size()))
      return {part.data(), part.size()};
    add(part);
    return {&letters[used - gathered], std::exchange(gathered, 0)};
  }

  bool end(Member::Form form, Text part) {
    const bool is_type = name.ends_with(kTypeSuffix);
    if (is_type || (form != Member::Form::null && !name.starts_with("odata."))) {
      Member& member = (is_type ? types : values).emplace_back();
      member.name = {name.data(), name.size() - (is_type ? kTypeSuffix.size() : 0)};
      member.text = ending_with(part);
      member.form = form;
    }
    gathered = 0;
    return true;
  }

  /// What the members' views point into.
  std::string_view source;
  std::string letters;
  std::size_t used = 0;
  /// Of those, the ones of the text that is being read.
  std::size_t gathered = 0;
  std::string_view name;
  std::vector<Member> values;
  /// Under the names of the properties that they annotate.
  std::vector<Member> types;
};

json::parse_options flat_only() {
  json::parse_options options;
  options.max_depth = 1;
  return options;
}

/// Turns the members into an entity.
class Assembler {
 public:
  Result<ParsedEntity> assemble(const Gatherer& members) {
    ParsedEntity parsed;
    bool has_partition = false;
    bool has_row = false;
    properties_.clear();
    values_.clear();
    values_.reserve(members.values.size());
    for (const Member& member : members.values) {
      if (member.name == kTimestamp) continue;
      PropertyView& property = properties_.emplace_back();
      if (const Result<> valid = read(member, members.types, property); !valid)
        return valid.error();
      const bool is_row = member.name == kRowKey;
      if (!is_row && member.name != kPartitionKey) continue;
      if (std::exchange(is_row ? has_row : has_partition, true))
        return Error(errors::kDuplicatePropertiesSpecified).with("Property", member.name);
      if (property.type != EdmType::string)
        return invalid_input("The value of " + cited(member.name) + " is not a string.");
      (is_row ? parsed.entity.row_key : parsed.entity.partition_key) += member.text;
      properties_.pop_back();
    }
    parsed.entity.properties = PackedProperties::pack(properties_);
    parsed.has_keys = has_partition && has_row;
    return parsed;
  }

 private:
  Result<> read(const Member& member, const std::vector<Member>& types, PropertyView& property) {
    const auto annotation = std::ranges::find(types, member.name, &Member::name);
    const bool is_quoted = member.form == Member::Form::string;
    EdmType type = is_quoted ? EdmType::string : EdmType::boolean;
    if (annotation != types.end() && annotation->form != Member::Form::null) {
      const auto* known = std::ranges::find(kEdmTypeNames, annotation->text);
      if (known == kEdmTypeNames.end()) {
        return invalid_input("The type " + cited(annotation->text) + " of " + cited(member.name) +
                             " is not one of the Table service's.");
      }
      type = static_cast<EdmType>(known - kEdmTypeNames.begin());
    } else if (member.form == Member::Form::number) {
      type = parse_number<std::int32_t>(member.text) ? EdmType::int32 : EdmType::real;
    }
    property.name = member.name;
    property.type = type;
    if (is_quoted && type == EdmType::string) {
      property.bytes = member.text;
      return Done{};
    }
    const bool needs_quotes = type == EdmType::string || type >= EdmType::date_time;
    if (is_quoted || !needs_quotes) {
      if (const auto& value = values_.emplace_back(parse_value(type, member.text))) {
        property.bytes = bytes_of(*value);
        return Done{};
      }
    }
    return invalid_input("The value of " + cited(member.name) + " is not a valid " +
                         std::string(name_of(type)) + ".");
  }

  /// They point into the members and into `values_`, which has room for all from the start.
  std::vector<PropertyView> properties_;
  std::vector<std::optional<PropertyValue>> values_;
};

}  // namespace

Result<ParsedEntity> parse_entity(std::string_view text) {
  text = trim(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  if (!text.starts_with('{')) return invalid_input("An entity has to be a JSON object.");
  // Kept for the room in their vectors, which a batch would otherwise allocate a hundred times.
  thread_local json::basic_parser<Gatherer> parser(flat_only());
  thread_local Assembler assembler;
  parser.reset();
  parser.handler().begin(text);
  json::error_code code;
  const std::size_t read = parser.write_some(false, text.data(), text.size(), code);
  if (code == json::error::object_too_large) return errors::kTooManyProperties;
  if (code == json::error::too_deep) {
    return invalid_input("The value of " + cited(parser.handler().name) +
                         " is an object or an array, which a property cannot be.");
  }
  if (code || read != text.size())
    return invalid_input("The JSON is not valid at byte " + std::to_string(read) + ".");
  return assembler.assemble(parser.handler());
}

}  // namespace lazuli
