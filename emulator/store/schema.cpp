#include "emulator/store/schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/os/folder.hpp"
#include "emulator/core/documents.hpp"
#include "emulator/store/grouped_rows.hpp"

namespace lazuli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDraftName = "store.sqlite.new";

std::string empty_store() {
  sqlite::Database database;
  database.execute("PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL");
  create_tables(database);
  std::string image = database.image();
  image[18] = image[19] = 2;  // The header's two version bytes: it has a write-ahead log.
  return image;
}

// In format 1 a message's fields are columns, and a parent is a field of its child's document.
void read_rows_of_format_1(sqlite::Database& database, std::string_view table,
                           const Journal::Reader& reader) {
  if (table != "messages") {
    sqlite::Statement rows(
        database,
        fmt::format("SELECT key, json_extract(document, '$.container'), document FROM {}", table)
            .c_str());
    while (rows.next_row()) reader(rows.number(0), rows.number(1), rows.text(2));
    return;
  }
  sqlite::Statement rows(database, "SELECT * FROM messages");
  while (rows.next_row()) {
    const auto time = [&](int column) { return Time{Duration{rows.number(column)}}; };
    MessageRecord message{.inserted_at = time(3),
                          .expires_at = time(4),
                          .delivery = {.visible_at = time(5),
                                       .receipt_nonce = static_cast<std::uint32_t>(rows.number(6)),
                                       .dequeue_count = static_cast<std::int32_t>(rows.number(7)),
                                       .receipt_time = time(5)},
                          .text = std::string(rows.text(8))};
    rows.text(2).copy(message.id.letters.data(), message.id.letters.size());
    reader(rows.number(0), rows.number(1), to_document(message));
  }
}

}  // namespace

void create_store_if_new(const fs::path& folder) {
  if (path_exists(folder / kDatabaseName)) return;
  create_folders(folder);
  for (const fs::path& entry : list_folder(folder)) {
    const fs::path name = entry.filename();
    if (name == "content" || name == kLogName || name == LogMark::kName) {
      throw std::runtime_error("it is gone, though " + name.string() +
                               " beside it shows that there was one. Put it back, or remove its "
                               "folder to start empty");
    }
  }
  static const std::string kImage = empty_store();
  const File draft(folder / kDraftName, File::Mode::update_or_create);
  draft.write(0, kImage);
  draft.truncate(kImage.size());
  draft.sync();
  rename_durably(folder / kDraftName, folder / kDatabaseName);
}

int read_format(Storage& storage) {
  sqlite::Database& database = storage.database;
  const std::int64_t format = database.number("PRAGMA user_version");
  if (format > kFormat) {
    throw std::runtime_error(fmt::format("it has format {}, which needs a newer Lazuli", format));
  }
  if (database.number("SELECT count(*) FROM sqlite_schema") == 0) {
    throw std::runtime_error(
        fmt::format("it was emptied, or its log, {}, is damaged or gone. Put it back, or remove "
                    "its folder to start empty",
                    kLogName));
  }
  std::array<char, 20> header{};
  std::ignore = storage.files.read(StoreFiles::Which::database, 0, header);
  if (format < 1 || header[18] != 2 || database.number("PRAGMA page_size") != kDatabasePage)
    throw std::runtime_error("it is another program's database, or one that it rewrote");
  return static_cast<int>(format);
}

bool has_table(sqlite::Database& database, std::string_view name) {
  return database.number(
             fmt::format("SELECT 1 FROM sqlite_schema WHERE name = '{}'", name).c_str()) != 0;
}

// Nothing is queried but at start, so there are no indexes to keep up.
void create_tables(sqlite::Database& database) {
  for (const std::string_view table : kRecordKindNames) {
    database.execute(fmt::format("CREATE TABLE IF NOT EXISTS {}(key INTEGER PRIMARY KEY, "
                                 "parent INTEGER NOT NULL, document BLOB NOT NULL)",
                                 table)
                         .c_str());
  }
  database.execute(
      fmt::format("CREATE TABLE IF NOT EXISTS pieces(key INTEGER PRIMARY KEY, bytes BLOB NOT NULL);"
                  "CREATE TABLE IF NOT EXISTS erasures(kind TEXT, parent INTEGER, through INTEGER);"
                  "PRAGMA user_version = {}",
                  kFormat)
          .c_str());
}

void empty_tables(sqlite::Database& database, int format) {
  if (format == kFormat) {
    for (const std::string_view table : kRecordKindNames)
      database.execute(fmt::format("DELETE FROM {}", table).c_str());
    database.execute("DELETE FROM erasures");
    return;
  }
  for (const std::string_view table : kRecordKindNames)
    database.execute(fmt::format("DROP TABLE IF EXISTS {}", table).c_str());
  database.execute("DROP TABLE patches");
  create_tables(database);
}

void read_rows(sqlite::Database& database, int format, std::string_view table,
               const Journal::Reader& reader) {
  if (!has_table(database, table)) return;
  if (format == 1) {
    read_rows_of_format_1(database, table, reader);
    return;
  }
  std::unordered_map<RecordKey, RecordKey> erased_through;
  sqlite::Statement erasures(
      database,
      fmt::format("SELECT parent, max(through) FROM erasures WHERE kind = '{}' GROUP BY parent",
                  table)
          .c_str());
  while (erasures.next_row()) erased_through[erasures.number(0)] = erasures.number(1);
  sqlite::Statement rows(database,
                         fmt::format("SELECT key, parent, document FROM {}", table).c_str());
  const bool is_in_groups = table == name_of(kGroupedKind);
  while (rows.next_row()) {
    const auto erased = erased_through.find(rows.number(1));
    if (erased != erased_through.end() && rows.number(0) <= erased->second) continue;
    if (is_in_groups) {
      read_group(rows.number(0), rows.number(1), rows.text(2), reader);
    } else {
      reader(rows.number(0), rows.number(1), rows.text(2));
    }
  }
}

}  // namespace lazuli
