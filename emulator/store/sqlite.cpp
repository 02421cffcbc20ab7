#include "emulator/store/sqlite.hpp"

#include <sqlite3.h>

#include "emulator/store/sqlite_vfs.hpp"

namespace lazuli::sqlite {
namespace {

void check(sqlite3* database, int status) {
  if (status == SQLITE_OK) return;
  const std::string cause = take_io_failure();
  throw Failure(cause.empty() ? sqlite3_errmsg(database) : cause);
}

}  // namespace

Database::Database(const char* name, const char* vfs) : handle_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(name, &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, vfs);
  handle_.reset(opened);
  check(opened, status);
}

Database::Database() : Database(":memory:", nullptr) {}

// A commit only writes to the log, which the store's upkeep syncs once a second.
Database::Database(const std::string& vfs) : Database("store", vfs.c_str()) {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  execute("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF; PRAGMA wal_autocheckpoint = 0");
  // Pages that leave the cache before their commit are written one by one.
  execute("PRAGMA cache_size = 2048");
}

void Database::execute(const char* sql) {
  check(handle_.get(), sqlite3_exec(handle_.get(), sql, {}, {}, {}));
}

Statement& Database::prepared(const char* sql) {
  return prepared_.try_emplace(sql, *this, sql).first->second;
}

bool Database::checkpoint() {
  int frames = 0;
  int copied = 0;
  check(handle_.get(), sqlite3_wal_checkpoint_v2(handle_.get(), "main", SQLITE_CHECKPOINT_PASSIVE,
                                                 &frames, &copied));
  return frames >= 0 && frames == copied;
}

void Database::drop_cache() { sqlite3_db_release_memory(handle_.get()); }

std::string Database::image() const {
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
      sqlite3_serialize(handle_.get(), "main", &size, 0), sqlite3_free);
  if (bytes == nullptr) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)};
}

std::int64_t Database::number(const char* query) {
  Statement statement(*this, query);
  return statement.next_row() ? statement.number(0) : 0;
}

bool Database::in_transaction() const { return sqlite3_get_autocommit(handle_.get()) == 0; }

void Database::read_blob(const char* table, const char* column, std::int64_t row,
                         std::uint64_t offset, std::span<char> into) {
  sqlite3_blob* opened = nullptr;
  check(handle_.get(), sqlite3_blob_open(handle_.get(), "main", table, column, row, 0, &opened));
  const std::unique_ptr<sqlite3_blob, int (*)(sqlite3_blob*)> blob(opened, sqlite3_blob_close);
  check(handle_.get(), sqlite3_blob_read(opened, into.data(), static_cast<int>(into.size()),
                                         static_cast<int>(offset)));
}

Statement::Statement(Database& database, const char* sql) : handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  check(database.handle_.get(),
        sqlite3_prepare_v2(database.handle_.get(), sql, -1, &prepared, nullptr));
  handle_.reset(prepared);
}

bool Statement::next_row() {
  if (sqlite3_step(handle_.get()) == SQLITE_ROW) return true;
  check(sqlite3_db_handle(handle_.get()),
        sqlite3_reset(handle_.get()));  // It repeats the step's error, if there was one.
  return false;
}

std::int64_t Statement::number(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

std::string_view Statement::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

void Statement::bind(int place, std::int64_t value) {
  check(sqlite3_db_handle(handle_.get()), sqlite3_bind_int64(handle_.get(), place, value));
}

void Statement::bind(int place, std::string_view value) {
  check(sqlite3_db_handle(handle_.get()),
        sqlite3_bind_text64(handle_.get(), place, value.data(), value.size(), SQLITE_STATIC,
                            SQLITE_UTF8));
}

void Statement::bind(int place, Bytes value) {
  check(sqlite3_db_handle(handle_.get()),
        sqlite3_bind_blob64(handle_.get(), place, value.bytes.data(), value.bytes.size(),
                            SQLITE_STATIC));
}

}  // namespace lazuli::sqlite
