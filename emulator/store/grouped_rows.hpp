#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/core/journal.hpp"
#include "emulator/store/sqlite.hpp"

// A row costs SQLite more than all else that is done for an entity, so entities that are added
// together share one. Its key is that of the first, and its document has each one's as sized bytes,
// for one key after another. An empty one was erased.
namespace lazuli {

inline constexpr RecordKind kGroupedKind = RecordKind::entity;

inline bool is_grouped(const Change& change) {
  return change.row.kind == kGroupedKind &&
         (change.action == Change::Action::put || change.action == Change::Action::erase);
}

/// Hands `reader` the records in one such row.
void read_group(RecordKey key, RecordKey parent, std::string_view document,
                const Journal::Reader& reader);

class GroupedRows {
 public:
  /// `put` takes a row's key, parent and document, and `erase` its key.
  GroupedRows(sqlite::Database& database, sqlite::Statement& put, sqlite::Statement& erase);

  /// Stores the first change, which `is_grouped`, and those after it that fall into the
  /// same group. Gives their number.
  std::size_t write(std::span<const Change> changes);

 private:
  /// Takes in the group that holds the row's key; false if there is none.
  bool load(const Row& row);
  void save();

  sqlite::Statement find_;
  sqlite::Statement* put_;
  sqlite::Statement* erase_;

  RecordKey first_ = 0;
  RecordKey parent_ = 0;
  /// They point into `loaded_` and into the changes.
  std::vector<std::string_view> members_;
  std::string loaded_;
  std::string document_;
};

}  // namespace lazuli
