#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "lazuli/operations.hpp"
#include "lazuli/properties.hpp"
#include "lazuli/random.hpp"

// The calls of the Table service. Fields and defaults follow Azure's REST parameters.
namespace lazuli {

/// The most entities or tables in one page.
inline constexpr std::int64_t kLargestTablePage = 1000;

/// A time to a tenth of a microsecond. A `Time` converts to it.
using DateTime =
    std::chrono::sys_time<std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>>;

struct Binary {
  std::string bytes{};
  bool operator==(const Binary&) const = default;
};

inline bool operator==(const Guid& left, const Guid& right) { return left.text() == right.text(); }

/// One of Azure's eight types. Text is UTF-8.
using PropertyValue =
    std::variant<std::string, bool, std::int32_t, std::int64_t, double, DateTime, Guid, Binary>;

struct Property {
  std::string name{};
  PropertyValue value{};
  bool operator==(const Property&) const = default;
};

/// An entity's properties, in the order in which they were added. They are packed into one run of
/// bytes, so reading one gives a copy.
class Properties {
 public:
  Properties() = default;
  Properties(std::initializer_list<Property> properties);

  void push_back(const Property& property);
  [[nodiscard]] std::size_t size() const { return packed_.empty() ? 0 : count_; }
  [[nodiscard]] std::optional<PropertyValue> find(std::string_view name) const;
  [[nodiscard]] std::vector<Property> list() const;
  bool operator==(const Properties& other) const { return packed_ == other.packed_; }

 private:
  friend class PackedProperties;

  std::vector<char> packed_;
  /// These two count only if that is not empty, as it is after a move.
  std::uint32_t count_ = 0;
  std::uint32_t payload_ = 0;
};

struct Entity {
  std::string partition_key{};
  std::string row_key{};
  Properties properties{};
  /// Set by the service, and later with every change.
  DateTime timestamp{};

  /// Throws std::out_of_range if there is no such property, or it has another type.
  template <class T>
  [[nodiscard]] T get(std::string_view name) const {
    std::optional<PropertyValue> value = properties.find(name);
    if (!value || !std::holds_alternative<T>(*value)) throw std::out_of_range(why_not_got(name));
    return std::get<T>(*std::move(value));
  }
  [[nodiscard]] std::string etag() const;
  bool operator==(const Entity&) const = default;

 private:
  [[nodiscard]] std::string why_not_got(std::string_view name) const;
};

/// An entity as it was stored. It never changes, so replies and snapshots share it.
using EntityPtr = std::shared_ptr<const Entity>;

struct EntityKey {
  std::string partition{};
  std::string row{};
  bool operator==(const EntityKey&) const = default;
};

/// The keys from `first` to the last ones, which are included. What is left out sets no limit.
struct KeyRange {
  EntityKey first{};
  std::optional<std::string> last_partition{};
  /// Within the last partition.
  std::optional<std::string> last_row{};
};

struct QueryTables {
  static constexpr Operation kOperation = Operation::query_tables;
  using Reply = Page<std::string>;
  /// As `$filter`, on the property `TableName`.
  std::string filter{};
  std::int64_t top = kLargestTablePage;
  /// The `next_marker` of the page before.
  std::string marker{};
};

/// The reply is the table's name, in the case that it was made with.
struct GetTable {
  static constexpr Operation kOperation = Operation::get_table;
  using Reply = std::string;
  std::string table{};
};

struct GetTableServiceProperties {
  static constexpr Operation kOperation = Operation::get_table_service_properties;
  using Reply = ServiceProperties;
};

struct SetTableServiceProperties {
  static constexpr Operation kOperation = Operation::set_table_service_properties;
  using Reply = Done;
  ServicePropertiesChange change{};
};

struct GetTableServiceStats {
  static constexpr Operation kOperation = Operation::get_table_service_stats;
  struct Reply {
    Time last_sync{};
  };
};

/// A browser's CORS question. The reply is the rule that allows the request.
struct TablePreflight {
  static constexpr Operation kOperation = Operation::table_preflight;
  using Reply = CorsRule;
  std::string origin{};
  std::string method{};
  std::string headers{};
};

/// The reply is the table's name.
struct CreateTable {
  static constexpr Operation kOperation = Operation::create_table;
  using Reply = std::string;
  std::string table{};
};

struct DeleteTable {
  static constexpr Operation kOperation = Operation::delete_table;
  using Reply = Done;
  std::string table{};
};

struct GetTableAcl {
  static constexpr Operation kOperation = Operation::get_table_acl;
  using Reply = std::vector<AccessPolicy>;
  std::string table{};
};

struct SetTableAcl {
  static constexpr Operation kOperation = Operation::set_table_acl;
  using Reply = Done;
  std::string table{};
  std::vector<AccessPolicy> policies{};
};

struct GetEntity {
  static constexpr Operation kOperation = Operation::get_entity;
  using Reply = EntityPtr;
  std::string table{};
  std::string partition_key{};
  std::string row_key{};
  /// An entity that does not pass it is not found.
  std::string filter{};

  [[nodiscard]] std::string_view partition() const { return partition_key; }
};

struct EntityPage {
  /// In the order of their keys.
  std::vector<EntityPtr> entities{};
  /// Absent on the last page. Any other may be short, or even empty.
  std::optional<EntityKey> next{};
};

struct QueryEntities {
  static constexpr Operation kOperation = Operation::query_entities;
  using Reply = EntityPage;
  std::string table{};
  /// As `$filter`.
  std::string filter{};
  std::int64_t top = kLargestTablePage;
  /// The `next` of the page before.
  std::optional<EntityKey> next{};
  KeyRange range{};
};

/// A write that asks nothing of the entity's ETag.
template <Operation operation>
struct EntityWrite {
  static constexpr Operation kOperation = operation;
  using Reply = EntityPtr;
  std::string table{};
  Entity entity{};

  [[nodiscard]] std::string_view partition() const { return entity.partition_key; }
};

using InsertEntity = EntityWrite<Operation::insert_entity>;
using InsertOrReplaceEntity = EntityWrite<Operation::insert_or_replace_entity>;
using InsertOrMergeEntity = EntityWrite<Operation::insert_or_merge_entity>;

/// A write to an entity that has to be there, with the ETag `if_match` or, for `*`, with any.
template <Operation operation>
struct EntityUpdate {
  static constexpr Operation kOperation = operation;
  using Reply = EntityPtr;
  std::string table{};
  Entity entity{};
  std::string if_match = "*";

  [[nodiscard]] std::string_view partition() const { return entity.partition_key; }
};

/// Replaces all properties.
using UpdateEntity = EntityUpdate<Operation::update_entity>;
/// Keeps the properties that it does not name.
using MergeEntity = EntityUpdate<Operation::merge_entity>;

struct DeleteEntity {
  static constexpr Operation kOperation = Operation::delete_entity;
  using Reply = Done;
  std::string table{};
  std::string partition_key{};
  std::string row_key{};
  std::string if_match = "*";

  [[nodiscard]] std::string_view partition() const { return partition_key; }
};

/// One step of a transaction.
struct EntityChange {
  /// One of the six that write an entity.
  Operation operation = Operation::insert_entity;
  /// A delete needs only its keys.
  Entity entity{};
  /// For an update, a merge or a delete.
  std::string if_match = "*";
};

/// Up to 100 changes to one partition, of which all happen or none. The reply has the entity that
/// each one left, or null for a delete. An error's detail `Index` is the change that failed.
struct EntityGroupTransaction {
  static constexpr Operation kOperation = Operation::entity_group_transaction;
  using Reply = std::vector<EntityPtr>;
  std::string table{};
  std::vector<EntityChange> changes{};

  [[nodiscard]] std::string_view partition() const {
    return changes.empty() ? std::string_view() : changes.front().entity.partition_key;
  }
};

}  // namespace lazuli

namespace lazuli::errors {

inline constexpr ErrorKind kAtomFormatNotSupported{415, "AtomFormatNotSupported",
                                                   "Atom format is not supported."};
inline constexpr ErrorKind kCommandsInBatchActOnDifferentPartitions{
    400, "CommandsInBatchActOnDifferentPartitions",
    "All commands in a batch must operate on same entity group."};
inline constexpr ErrorKind kDuplicatePropertiesSpecified{
    400, "DuplicatePropertiesSpecified", "A property is specified more than one time."};
inline constexpr ErrorKind kEntityAlreadyExists{409, "EntityAlreadyExists",
                                                "The specified entity already exists."};
inline constexpr ErrorKind kEntityTooLarge{
    400, "EntityTooLarge", "The entity is larger than the maximum allowed size (1MB)."};
inline constexpr ErrorKind kInvalidDuplicateRow{
    400, "InvalidDuplicateRow",
    "The batch request contains multiple changes with same row key. An entity can appear only "
    "once in a batch request."};
inline constexpr ErrorKind kJsonFormatNotSupported{415, "JsonFormatNotSupported",
                                                   "JSON format is not supported."};
inline constexpr ErrorKind kJsonVerboseFormatNotSupported{415, "JsonVerboseFormatNotSupported",
                                                          "Verbose JSON format is not supported."};
inline constexpr ErrorKind kNotImplemented{
    501, "NotImplemented", "The requested operation is not implemented on the specified resource."};
inline constexpr ErrorKind kPropertiesNeedValue{
    400, "PropertiesNeedValue", "The values are not specified for all properties in the entity."};
inline constexpr ErrorKind kPropertyNameInvalid{400, "PropertyNameInvalid",
                                                "The property name is invalid."};
inline constexpr ErrorKind kPropertyNameTooLong{
    400, "PropertyNameTooLong", "The property name exceeds the maximum allowed length (255)."};
inline constexpr ErrorKind kPropertyValueTooLarge{
    400, "PropertyValueTooLarge",
    "The property value exceeds the maximum allowed size (64KB). If the property value is a "
    "string, it is UTF-16 encoded and the maximum number of characters should be 32K or less."};
inline constexpr ErrorKind kTableAlreadyExists{409, "TableAlreadyExists",
                                               "The table specified already exists."};
inline constexpr ErrorKind kTableBeingDeleted{
    409, "TableBeingDeleted", "The specified table is being deleted. Try operation later."};
inline constexpr ErrorKind kTableNotFound{404, "TableNotFound",
                                          "The table specified does not exist."};
inline constexpr ErrorKind kTooManyProperties{
    400, "TooManyProperties",
    "The entity contains more properties than allowed. Each entity can include up to 252 "
    "properties to store data. Each entity also has 3 system properties."};
inline constexpr ErrorKind kUpdateConditionNotSatisfied{
    412, "UpdateConditionNotSatisfied",
    "The update condition specified in the request was not satisfied."};

}  // namespace lazuli::errors
