#include "emulator/store/sqlite_journal.hpp"

#include <algorithm>
#include <optional>

#include "base/invariant.hpp"
#include "emulator/store/grouped_rows.hpp"
#include "emulator/store/schema.hpp"
#include "emulator/store/upkeep.hpp"
#include "lazuli/errors.hpp"

namespace lazuli {
namespace {

/// A commit within these takes a millisecond or two.
constexpr std::size_t kQuickChanges = 512;
constexpr std::uint64_t kQuickBytes = std::uint64_t{2} << 20;
/// So many rows of released pieces go with a call's commit, which saves them one of their own.
constexpr std::size_t kReleasedRowsInACommit = 64;

/// So many rows of one kind are put with one statement, which keeps its place in the table.
constexpr std::size_t kRun = 10;

bool begins_with_run(std::span<const Change> changes) {
  return changes.size() >= kRun &&
         std::ranges::all_of(changes.first(kRun), [&](const Change& each) {
           return each.action == Change::Action::put && each.row.kind == changes.front().row.kind;
         });
}

InputError unusable_store(const std::filesystem::path& folder, std::string_view reason) {
  return InputError{"cannot use the store " + (folder / kDatabaseName).string() + ": " +
                    std::string(reason)};
}

bool is_quick(std::span<const Change> changes) {
  if (changes.size() > kQuickChanges) return false;
  std::uint64_t bytes = 0;
  for (const Change& change : changes)
    bytes += change.piece != nullptr ? change.piece->size() : change.row.document.size();
  return bytes <= kQuickBytes;
}

class SqliteJournal final : public Journal {
 public:
  explicit SqliteJournal(const std::filesystem::path& folder)
      : storage_(folder), format_(read_format(storage_)) {
    storage_.files.check_log(storage_.vfs.log_position(), format_ > 1);
    loaded_pieces_ = pieces_->find_all();
  }
  SqliteJournal(const SqliteJournal&) = delete;
  SqliteJournal& operator=(const SqliteJournal&) = delete;

  ~SqliteJournal() override {
    stop_reclaiming();
    loaded_pieces_.clear();
    upkeep_.reset();
    pieces_->close();
  }

  [[nodiscard]] int format() const override { return format_; }
  [[nodiscard]] bool is_outdated() const override { return format_ < kFormat; }

  void read(std::string_view kind_name, const Reader& reader) override {
    read_rows(storage_.database, format_, kind_name, reader);
  }

  [[nodiscard]] PiecePtr piece(std::int64_t id) const override {
    const auto found = loaded_pieces_.find(id);
    return found == loaded_pieces_.end() ? nullptr : found->second;
  }

  [[nodiscard]] RecordKey last_erased_key() override {
    return format_ == 1 ? 0 : storage_.database.number("SELECT max(through) FROM erasures");
  }

  void start() override {
    storage_.files.allow_writes(storage_.vfs.log_position());
    create_folders(pieces_->folder());
    const auto is_there = [this](std::string_view table) {
      return has_table(storage_.database, table);
    };
    if (format_ == kFormat && !std::ranges::all_of(kRecordKindNames, is_there))
      storage_.write([this] { create_tables(storage_.database); });
    if (format_ == kFormat) start_upkeep();
  }

  [[nodiscard]] InputError unusable(std::string_view reason) const override {
    return unusable_store(storage_.files.folder(), reason);
  }

  Result<> commit(std::span<const Change> changes) override {
    return store([&] { write_with_released_rows(changes); });
  }

  bool try_commit(std::span<const Change> changes) override {
    if (!is_quick(changes)) return false;
    const std::unique_lock lock(storage_.mutex, std::try_to_lock);
    if (!lock) return false;
    try {
      write_with_released_rows(changes);
      return true;
    } catch (const std::exception&) {
      return false;  // `commit` makes room, or says why it cannot.
    }
  }

  Result<> replace(const std::function<void(const Writer&)>& produce) override {
    Result<> stored = store([&] {
      storage_.write([&] {
        empty_tables(storage_.database, format_);
        produce([this](std::span<const Change> changes) { write(changes); });
      });
      if (upkeep_ == nullptr) return;
      upkeep_->erasures_changed();
      upkeep_->committed();
    });
    if (stored && std::exchange(format_, kFormat) != kFormat) start_upkeep();
    return stored;
  }

  [[nodiscard]] bool keeps(const Piece& piece) const override {
    return piece.home().keeper == pieces_.get();
  }
  PiecePtr name_piece(const PiecePtr& bytes) override { return pieces_->new_row(bytes); }
  std::unique_ptr<PieceWriter> open_writer() override { return pieces_->new_file(); }
  void stop_reclaiming() override { pieces_->on_release({}); }

 private:
  struct Table {
    sqlite::Statement put;
    sqlite::Statement put_run;
    sqlite::Statement erase;
  };

  void start_upkeep() {
    if (storage_.database.number("PRAGMA auto_vacuum") == 0) let_the_file_shrink();
    upkeep_ = std::make_unique<Upkeep>(storage_, *pieces_);
    loaded_pieces_ = decltype(loaded_pieces_)();
  }

  /// A store that began in format 1 has to be written anew for that.
  void let_the_file_shrink() {
    try {
      storage_.database.execute("PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
      storage_.files.note_commit(storage_.vfs.log_position());
    } catch (const sqlite::Failure&) {
      return;  // It works as it is, and the next start tries again.
    }
  }

  /// Runs `attempt` under the writer's lock, and once more after making room if it fails.
  template <class Attempt>
  Result<> store(Attempt attempt) {
    for (bool again = false;; again = true) {
      try {
        const std::scoped_lock lock(storage_.mutex);
        attempt();
        return Done{};
      } catch (const CallFailed& refusal) {
        return refusal.error();
      } catch (const std::exception& cause) {
        if (again || upkeep_ == nullptr)
          return internal_error(std::string("The change could not be stored: ") + cause.what());
      }
      upkeep_->make_room();
      short_of_room_ = true;
    }
  }

  void write_with_released_rows(std::span<const Change> changes) {
    invariant(upkeep_ != nullptr,
              "a journal is started, and of the newest format, before a commit");
    const auto released = pieces_->take_released_rows(
        std::exchange(short_of_room_, false) ? 0 : kReleasedRowsInACommit);
    try {
      storage_.write([&] {
        for (const std::int64_t id : released)
          storage_.database.prepared("DELETE FROM pieces WHERE key = ?").run(id);
        write(changes);
      });
    } catch (...) {
      pieces_->put_back(released);
      throw;
    }
    upkeep_->committed();
  }

  void write(std::span<const Change> changes) {
    while (!changes.empty()) {
      std::size_t count = 1;
      if (is_grouped(changes.front())) {
        count = grouped_rows().write(changes);
      } else if (begins_with_run(changes)) {
        count = kRun;
        write_run(changes.first(kRun));
      } else {
        write(changes.front());
      }
      changes = changes.subspan(count);
    }
  }

  void write_run(std::span<const Change> puts) {
    sqlite::Statement& statement = table(puts.front().row.kind).put_run;
    for (int place = 0; const Change& put : puts) {
      statement.bind_after(place, put.row.key, put.row.parent, sqlite::Bytes{put.row.document});
      place += 3;
    }
    statement.run();
  }

  void write(const Change& change) {
    sqlite::Database& database = storage_.database;
    const auto& [action, row, piece] = change;
    switch (action) {
      case Change::Action::put:
        table(row.kind).put.run(row.key, row.parent, sqlite::Bytes{row.document});
        break;
      case Change::Action::erase:
        table(row.kind).erase.run(row.key);
        break;
      case Change::Action::erase_children:
        database.prepared("INSERT INTO erasures VALUES(?, ?, ?)")
            .run(table_of(row.kind), row.parent, row.key);
        upkeep_->erasures_changed();
        break;
      case Change::Action::put_piece:
        database.prepared("INSERT INTO pieces VALUES(?, ?)")
            .run(row.key, sqlite::Bytes{piece->in_memory()});
        break;
    }
  }

  GroupedRows& grouped_rows() {
    if (grouped_rows_) return *grouped_rows_;
    Table& rows = table(kGroupedKind);
    return grouped_rows_.emplace(storage_.database, rows.put, rows.erase);
  }

  Table& table(RecordKind kind) {
    std::optional<Table>& slot = tables_.at(static_cast<std::size_t>(kind));
    if (slot) return *slot;
    const std::string name = table_of(kind);
    // Unlike REPLACE, an update of the same size rewrites only the pages that change, and so needs
    // no room on a full disk.
    // OR FAIL spares a statement of several rows a journal of its own.
    const auto put = [&](std::size_t rows) {
      std::string sql = "INSERT OR FAIL INTO " + name + " VALUES(?, ?, ?)";
      for (; rows > 1; --rows) sql += ", (?, ?, ?)";
      sql += " ON CONFLICT DO UPDATE SET document = excluded.document";
      return sqlite::Statement(storage_.database, sql.c_str());
    };
    return slot.emplace(
        Table{.put = put(1),
              .put_run = put(kRun),
              .erase = {storage_.database, ("DELETE FROM " + name + " WHERE key = ?").c_str()}});
  }

  Storage storage_;
  int format_;
  std::shared_ptr<Pieces> pieces_ = std::make_shared<Pieces>(storage_);
  /// They are held here until the store is accepted, so that a refused one loses none.
  std::unordered_map<std::int64_t, PiecePtr> loaded_pieces_;
  std::array<std::optional<Table>, kRecordKindNames.size()> tables_;
  std::optional<GroupedRows> grouped_rows_;
  /// Null until the store is accepted.
  std::unique_ptr<Upkeep> upkeep_;
  /// The next commit is to be as small as it can.
  bool short_of_room_ = false;
};

}  // namespace

std::unique_ptr<Journal> open_journal(const std::filesystem::path& folder) {
  try {
    create_store_if_new(folder);
    return std::make_unique<SqliteJournal>(folder);
  } catch (const std::exception& cause) {
    throw unusable_store(folder, cause.what());
  }
}

}  // namespace lazuli
