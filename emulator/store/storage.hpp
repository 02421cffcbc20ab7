#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>

#include "emulator/store/sqlite.hpp"
#include "emulator/store/sqlite_vfs.hpp"
#include "emulator/store/store_files.hpp"

namespace lazuli {

/// One open store: its files, and the one connection that writes them.
class Storage {
 public:
  explicit Storage(const std::filesystem::path& folder);

  /// A further connection, which only reads or checkpoints.
  [[nodiscard]] sqlite::Database connect() const { return sqlite::Database(vfs.name()); }

  /// Runs `work` as one SQL transaction, and throws if it was not stored. It needs `mutex`.
  template <class Work>
  void write(Work work) {
    try {
      begin();
      work();
      commit();
    } catch (...) {
      abandon();
      throw;
    }
  }

  /// Reads a piece's row without waiting for a writer. Safe from any thread.
  void read_piece(std::int64_t id, std::uint64_t size, std::uint64_t offset, std::span<char> into);

  StoreFiles files;
  sqlite::Vfs vfs{files};
  /// Guards `database`. A change that is being written may read a piece, so it is recursive.
  std::recursive_mutex mutex;
  sqlite::Database database = connect();
  /// The length of the log, and whether it holds commits that are not yet synced.
  std::atomic<std::uint32_t> frames = 0;
  std::atomic<bool> unsynced = false;

 private:
  void begin();
  void commit();
  void abandon() noexcept;

  std::mutex reader_mutex_;
  std::optional<sqlite::Database> reader_;
};

}  // namespace lazuli
