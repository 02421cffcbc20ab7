#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <limits>
#include <utility>
#include <vector>

#include "base/invariant.hpp"
#include "base/text/text.hpp"
#include "emulator/table/entity_json.hpp"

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

  bool on_key_part(Text part, std::size_t /*size*/, Code& /*code*/) { return add(next.name, part); }
  bool on_key(Text part, std::size_t /*size*/, Code& /*code*/) { return add(next.name, part); }
  bool on_string_part(Text part, std::size_t /*size*/, Code& /*code*/) {
    return add(next.text, part);
  }
  bool on_number_part(Text part, Code& /*code*/) { return add(next.text, part); }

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

  /// For a document of this size.
  void clear(std::size_t size) {
    if (letters.size() < size || letters.size() > std::max(size, kRoomKept))
      letters = std::string(size, '\0');
    used = 0;
    next = {};
    values.clear();
    types.clear();
  }

  /// The parts of one text come one after another.
  bool add(std::string_view& text, Text part) {
    invariant(part.size() <= letters.size() - used, "no text is longer than its JSON");
    const std::size_t start = used - text.size();
    used += part.copy(&letters[used], part.size());
    text = {&letters[start], used - start};
    return true;
  }

  bool end(Member::Form form, Text part) {
    add(next.text, part);
    next.form = form;
    if (next.name.ends_with(kTypeSuffix)) {
      next.name.remove_suffix(kTypeSuffix.size());
      types.push_back(next);
    } else if (form != Member::Form::null && !next.name.starts_with("odata.")) {
      values.push_back(next);
    }
    next = {};
    return true;
  }

  /// What the members' views point into.
  std::string letters;
  std::size_t used = 0;
  Member next;
  std::vector<Member> values;
  /// Under the names of the properties that they annotate.
  std::vector<Member> types;
};

json::parse_options flat_only() {
  json::parse_options options;
  options.max_depth = 1;
  return options;
}

EdmType implied_type(const Member& member) {
  if (member.form == Member::Form::string) return EdmType::string;
  if (member.form == Member::Form::boolean) return EdmType::boolean;
  return parse_number<std::int32_t>(member.text) ? EdmType::int32 : EdmType::real;
}

Result<PropertyValue> read_value(const Member& member, const std::vector<Member>& types) {
  EdmType type = implied_type(member);
  const auto annotation = std::ranges::find(types, member.name, &Member::name);
  if (annotation != types.end() && annotation->form != Member::Form::null) {
    const auto* known = std::ranges::find(kEdmTypeNames, annotation->text);
    if (known == kEdmTypeNames.end()) {
      return invalid_input("The type " + cited(annotation->text) + " of " + cited(member.name) +
                           " is not one of the Table service's.");
    }
    type = static_cast<EdmType>(known - kEdmTypeNames.begin());
  }
  const bool needs_quotes = type == EdmType::string || type >= EdmType::date_time;
  if (!needs_quotes || member.form == Member::Form::string) {
    if (auto value = parse_value(type, member.text)) return *std::move(value);
  }
  return invalid_input("The value of " + cited(member.name) + " is not a valid " +
                       std::string(kEdmTypeNames.at(static_cast<std::size_t>(type))) + ".");
}

Result<ParsedEntity> assemble(const Gatherer& members) {
  ParsedEntity parsed;
  Entity& entity = parsed.entity;
  bool has_partition = false;
  bool has_row = false;
  const auto own = std::ranges::count_if(members.values, [](const Member& member) {
    return member.name != kPartitionKey && member.name != kRowKey && member.name != kTimestamp;
  });
  entity.properties.reserve(static_cast<std::size_t>(own));
  for (const Member& member : members.values) {
    if (member.name == kTimestamp) {
      entity.timestamp = parse_date_time(member.text).value_or(DateTime{});
      continue;
    }
    auto value = read_value(member, members.types);
    if (!value) return value.error();
    const bool is_row = member.name == kRowKey;
    if (!is_row && member.name != kPartitionKey) {
      Property& property = entity.properties.emplace_back();
      property.name = member.name;
      property.value = std::move(*value);
      continue;
    }
    if (std::exchange(is_row ? has_row : has_partition, true))
      return Error(errors::kDuplicatePropertiesSpecified).with("Property", member.name);
    if (type_of(*value) != EdmType::string)
      return invalid_input("The value of " + cited(member.name) + " is not a string.");
    (is_row ? entity.row_key : entity.partition_key) = std::get<std::string>(std::move(*value));
  }
  parsed.has_keys = has_partition && has_row;
  return parsed;
}

}  // namespace

Result<ParsedEntity> parse_entity(std::string_view text) {
  text = trim(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  if (!text.starts_with('{')) return invalid_input("An entity has to be a JSON object.");
  // Kept for the room in its vectors, which a batch would otherwise allocate a hundred times.
  thread_local json::basic_parser<Gatherer> parser(flat_only());
  parser.reset();
  parser.handler().clear(text.size());
  json::error_code code;
  const std::size_t read = parser.write_some(false, text.data(), text.size(), code);
  if (code == json::error::object_too_large) return errors::kTooManyProperties;
  if (code == json::error::too_deep) {
    return invalid_input("The value of " + cited(parser.handler().next.name) +
                         " is an object or an array, which a property cannot be.");
  }
  if (code || read != text.size())
    return invalid_input("The JSON is not valid at byte " + std::to_string(read) + ".");
  return assemble(parser.handler());
}

}  // namespace lazuli
