#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "lazuli/table_requests.hpp"

// The text forms of property values, and the order of keys.
namespace lazuli {

inline constexpr std::string_view kPartitionKey = "PartitionKey";
inline constexpr std::string_view kRowKey = "RowKey";
inline constexpr std::string_view kTimestamp = "Timestamp";

/// In the order of `PropertyValue`'s alternatives.
enum class EdmType : std::uint8_t { string, boolean, int32, int64, real, date_time, guid, binary };

inline constexpr auto kEdmTypeNames =
    std::to_array<std::string_view>({"Edm.String", "Edm.Boolean", "Edm.Int32", "Edm.Int64",
                                     "Edm.Double", "Edm.DateTime", "Edm.Guid", "Edm.Binary"});

inline std::string_view name_of(EdmType type) {
  return kEdmTypeNames.at(static_cast<std::size_t>(type));
}
inline EdmType type_of(const PropertyValue& value) { return static_cast<EdmType>(value.index()); }

/// The value that `text` spells in an entity's JSON, without the quotes.
std::optional<PropertyValue> parse_value(EdmType type, std::string_view text);

/// ISO 8601, with or without the time, its seconds and its zone.
std::optional<DateTime> parse_date_time(std::string_view text);

/// `2026-01-01T00:00:00.25Z`, with no zeros at the end of the fraction.
class DateTimeText {
 public:
  explicit DateTimeText(DateTime time);
  [[nodiscard]] std::string_view view() const { return {letters_.data(), size_}; }
  /// Appends the part of an ETag that is between its double quotes, and what goes around it.
  void append_tag(std::string& out, std::string_view before, std::string_view after) const;

 private:
  std::array<char, 28> letters_{};
  std::size_t size_ = 0;
};

/// The timestamp that an ETag stands for.
std::optional<DateTime> parse_etag(std::string_view etag);

/// Takes a string such as `'it''s'` from the front of `text`.
std::optional<std::string> take_quoted(std::string_view& text);

/// Orders UTF-8 as Azure does, by its UTF-16 code units.
std::strong_ordering compare_text(std::string_view left, std::string_view right);

struct KeyView {
  KeyView(std::string_view partition, std::string_view row) : partition(partition), row(row) {}
  KeyView(const EntityKey& key) : KeyView(key.partition, key.row) {}
  KeyView(const Entity& entity) : KeyView(entity.partition_key, entity.row_key) {}

  friend std::strong_ordering operator<=>(const KeyView& left, const KeyView& right) {
    const std::strong_ordering order = compare_text(left.partition, right.partition);
    return std::is_neq(order) ? order : compare_text(left.row, right.row);
  }
  [[nodiscard]] EntityKey copy() const {
    return {.partition = std::string(partition), .row = std::string(row)};
  }

  std::string_view partition;
  std::string_view row;
};

bool ends_before(const KeyRange& range, KeyView key);
inline bool covers(const KeyRange& range, KeyView key) {
  return key >= KeyView(range.first) && !ends_before(range, key);
}

/// The Table service puts an error's cause into its message.
Error with_message(const ErrorKind& kind, std::string_view message);
inline Error invalid_input(std::string_view message) {
  return with_message(errors::kInvalidInput, message);
}
/// A user's text in single quotes, cut to a length that suits a message.
std::string cited(std::string_view text);

}  // namespace lazuli
