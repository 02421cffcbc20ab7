#pragma once

#include <memory>
#include <string_view>
#include <unordered_map>

#include "emulator/core/journal.hpp"
#include "emulator/core/memory.hpp"

// Records as documents, and back. Each service instantiates these for its own records, in its
// `documents.cpp`.
namespace lazuli {

/// The keys of the `setting` rows.
enum class Setting : std::uint8_t {
  clock = 1,
  queue_properties = 2,
  blob_properties = 3,
  table_properties = 4
};

/// What documents may refer to while a store is loaded.
struct Loading {
  Journal& journal;
  std::shared_ptr<MemoryBudget> budget;
  /// The parts of layouts that have been read, by their pieces' ids, since blobs share them.
  std::unordered_map<std::int64_t, std::shared_ptr<const Layout::Node>> nodes{};
};

template <class Record>
std::string to_document(const Record& record);

/// Throws if the document is damaged or refers to a piece that is not there. A field that it lacks
/// keeps its default, so a new field needs no migration.
template <class Record>
Record from_document(std::string_view document, Loading& loading);

/// Says which row a record is: its `kKind`, and its `kParent` member if it has one.
template <class Record>
struct RowOf;

template <RecordKind kind, auto parent = nullptr>
struct StoredAs {
  static constexpr RecordKind kKind = kind;
  static constexpr auto kParent = parent;
  static constexpr bool kHasParent = !std::is_null_pointer_v<decltype(parent)>;
};

template <>
struct RowOf<QueueRecord> : StoredAs<RecordKind::queue> {};
template <>
struct RowOf<MessageRecord> : StoredAs<RecordKind::message, &MessageRecord::queue> {};
template <>
struct RowOf<ContainerRecord> : StoredAs<RecordKind::container> {};
template <>
struct RowOf<BlobRecord> : StoredAs<RecordKind::blob, &BlobRecord::container> {};
template <>
struct RowOf<StagedBlockRecord>
    : StoredAs<RecordKind::staged_block, &StagedBlockRecord::container> {};
template <>
struct RowOf<TableRecord> : StoredAs<RecordKind::table> {};
template <>
struct RowOf<EntityRecord> : StoredAs<RecordKind::entity, &EntityRecord::table> {};

/// Whether a start leaves such rows out of the `AccountState`. There may be millions, and a list of
/// them all would take more time and memory than all else.
template <class Record>
inline constexpr bool kReadByItsService =
    std::same_as<Record, MessageRecord> || std::same_as<Record, BlobRecord> ||
    std::same_as<Record, EntityRecord>;

// A message is not JSON, since it is the record that is written most.
template <>
std::string to_document(const MessageRecord& record);
template <>
MessageRecord from_document(std::string_view document, Loading& loading);

// Nor is an entity, which comes back as a `StoredEntity`.
template <>
std::string to_document(const EntityRecord& record);
template <>
EntityRecord from_document(std::string_view document, Loading& loading);

}  // namespace lazuli
