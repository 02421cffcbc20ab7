#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

/// Ownership and exceptions for the few parts of SQLite that the store uses.
namespace lazuli::sqlite {

class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Database;

/// Bytes to bind as a BLOB; a plain string binds as TEXT.
struct Bytes {
  std::string_view bytes;
};

class Statement {
 public:
  Statement(Database& database, const char* sql);

  template <class... Values>
  void run(const Values&... values) {
    bind_after(0, values...);
    while (next_row()) {
    }
  }
  /// Gives values to the parameters that follow the first `place`.
  template <class... Values>
  void bind_after(int place, const Values&... values) {
    (bind(++place, values), ...);
  }

  /// False after the last row, when the statement is ready to run again.
  bool next_row();
  [[nodiscard]] std::int64_t number(int column) const;
  [[nodiscard]] std::string_view text(int column) const;

 private:
  void bind(int place, std::int64_t value);
  void bind(int place, std::string_view value);
  void bind(int place, Bytes value);

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

/// One connection, for one thread at a time.
class Database {
 public:
  /// In memory.
  Database();
  /// To the store behind a `Vfs`. It never checkpoints by itself.
  explicit Database(const std::string& vfs);

  void execute(const char* sql);
  /// 0 if there is no row.
  std::int64_t number(const char* query);
  /// Is made once for each `sql`, which must be a literal.
  Statement& prepared(const char* sql);
  [[nodiscard]] bool in_transaction() const;
  void read_blob(const char* table, const char* column, std::int64_t row, std::uint64_t offset,
                 std::span<char> into);
  /// Copies as much of the log into the database as readers allow; true if that is all of it.
  [[nodiscard]] bool checkpoint();
  /// Gives back the memory of the pages that it has at hand.
  void drop_cache();
  /// The bytes of its file.
  [[nodiscard]] std::string image() const;

 private:
  friend class Statement;
  Database(const char* name, const char* vfs);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::map<const char*, Statement> prepared_;
};

}  // namespace lazuli::sqlite
