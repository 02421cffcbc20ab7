#include "emulator/store/sqlite.hpp"

#include <sqlite3.h>

namespace lazuli::sqlite {

Database::Database(const std::filesystem::path& file) : handle_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(
      file.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, {});
  handle_.reset(opened);
  check(status);
}

void Database::check(int status) const {
  if (status != SQLITE_OK) throw Failure(sqlite3_errmsg(handle_.get()));
}

void Database::execute(const char* sql) { check(sqlite3_exec(handle_.get(), sql, {}, {}, {})); }

std::int64_t Database::number(const char* query) {
  Statement statement(*this, query);
  return statement.next_row() ? statement.number(0) : 0;
}

bool Database::in_transaction() const { return sqlite3_get_autocommit(handle_.get()) == 0; }

void Database::read_blob(const char* table, const char* column, std::int64_t row,
                         std::uint64_t offset, std::span<char> into) {
  sqlite3_blob* opened = nullptr;
  check(sqlite3_blob_open(handle_.get(), "main", table, column, row, 0, &opened));
  const std::unique_ptr<sqlite3_blob, int (*)(sqlite3_blob*)> blob(opened, sqlite3_blob_close);
  check(sqlite3_blob_read(opened, into.data(), static_cast<int>(into.size()),
                          static_cast<int>(offset)));
}

Statement::Statement(Database& database, const char* sql)
    : database_(&database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.check(sqlite3_prepare_v2(database.handle_.get(), sql, -1, &prepared, nullptr));
  handle_.reset(prepared);
}

bool Statement::next_row() {
  if (sqlite3_step(handle_.get()) == SQLITE_ROW) return true;
  database_->check(sqlite3_reset(handle_.get()));  // It repeats the step's error, if there was one.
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
  database_->check(sqlite3_bind_int64(handle_.get(), place, value));
}

void Statement::bind(int place, std::string_view value) {
  database_->check(sqlite3_bind_text64(handle_.get(), place, value.data(), value.size(),
                                       SQLITE_STATIC, SQLITE_UTF8));
}

void Statement::bind(int place, Bytes value) {
  database_->check(sqlite3_bind_blob64(handle_.get(), place, value.bytes.data(), value.bytes.size(),
                                       SQLITE_STATIC));
}

}  // namespace lazuli::sqlite
