#include "emulator/store/storage.hpp"

namespace lazuli {
namespace {

// Opening a blob compiles a program, which costs more than a second copy of a few pages.
void read_row(sqlite::Database& database, std::int64_t id, std::uint64_t size, std::uint64_t offset,
              std::span<char> into) {
  if (size > 4 * kDatabasePage) return database.read_blob("pieces", "bytes", id, offset, into);
  sqlite::Statement& row = database.prepared("SELECT bytes FROM pieces WHERE key = ?");
  row.bind_after(0, id);
  bool is_whole = false;
  while (row.next_row()) {
    const std::string_view bytes = row.text(0);
    is_whole = bytes.size() == size;
    if (is_whole) bytes.copy(into.data(), into.size(), offset);
  }
  if (!is_whole) throw sqlite::Failure("a blob's content is missing from the store");
}

}  // namespace

Storage::Storage(const std::filesystem::path& folder) : files(folder) {}

void Storage::begin() {
  if (const auto failure = files.sync_failure()) {
    throw std::runtime_error("the disk failed to save earlier changes (" + *failure +
                             "), so no more are taken until Lazuli is started again");
  }
  files.begin_transaction();
  database.prepared("BEGIN").run();
}

void Storage::commit() {
  files.begin_commit();
  database.prepared("COMMIT").run();
  files.end_commit();
  const LogPosition position = vfs.log_position();
  files.note_commit(position);
  frames = position.frames;
  unsynced = true;
}

void Storage::abandon() noexcept {
  files.end_commit();
  try {
    if (database.in_transaction()) database.execute("ROLLBACK");
  } catch (const sqlite::Failure&) {
    return;  // The transaction stays open, so the next BEGIN fails and this is tried again.
  }
}

void Storage::read_piece(std::int64_t id, std::uint64_t size, std::uint64_t offset,
                         std::span<char> into) {
  // The writer's connection has the pages at hand.
  if (const std::unique_lock lock(mutex, std::try_to_lock); lock) {
    read_row(database, id, size, offset, into);
    return;
  }
  const std::scoped_lock lock(reader_mutex_);
  if (!reader_) reader_.emplace(connect());
  read_row(*reader_, id, size, offset, into);
}

}  // namespace lazuli
