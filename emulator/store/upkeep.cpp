#include "emulator/store/upkeep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/os/folder.hpp"

namespace lazuli {
namespace {

using namespace std::chrono_literals;
using SteadyClock = std::chrono::steady_clock;
using Which = StoreFiles::Which;

constexpr Duration kSyncInterval = 1s;
constexpr Duration kStepTime = 3ms;
constexpr std::int64_t kLargestStep = 1 << 14;

// In pages of 4 KiB.
constexpr std::uint32_t kLongLog = 8000;
constexpr std::uint32_t kShortLog = 256;
constexpr std::int64_t kFewFreePages = 64;
/// So many are given back even while calls go on, which might soon use them again.
constexpr std::int64_t kManyFreePages = 16'384;

}  // namespace

Upkeep::Upkeep(Storage& storage, Pieces& pieces) : storage_(storage), pieces_(pieces) {
  pieces_.on_release([this] {
    sync_job_.run_within(kSyncInterval / 4);
    tidy_job_.run_within(kSyncInterval / 4);
  });
  storage_.frames = storage_.vfs.log_position().frames;
  storage_.unsynced = storage_.frames != 0;
  if (storage_.unsynced) sync_job_.run_within(Duration{0});
  tidy_job_.run_within(kSyncInterval);
}

Upkeep::~Upkeep() {
  pieces_.on_release({});
  sync_job_.stop();
  tidy_job_.stop();
  resting_ = true;
  try {
    // What is left after this is done after the next start.
    const auto deadline = SteadyClock::now() + 1s;
    while (SteadyClock::now() < deadline && (erase_some() || shrink_some())) {
      if (storage_.frames > kLongLog) checkpoint();
    }
  } catch (const std::exception&) {
    shrinking_ = false;
  }
  try {
    const std::scoped_lock lock(storage_.mutex);
    const bool is_whole = !storage_.files.sync_failure() && storage_.database.checkpoint();
    if (is_whole) {
      storage_.unsynced = false;
      if (storage_.frames != 0) storage_.files.trim_database(storage_.vfs.log_position().pages);
      storage_.files.remove_log();
    }
  } catch (const std::exception&) {
    storage_.unsynced = true;  // The log stays, and the next start reads it.
  }
  sync();
}

void Upkeep::committed() {
  resting_.store(false, std::memory_order_relaxed);
  if (!sync_is_due_.exchange(true)) sync_job_.run_within(kSyncInterval);
  if (storage_.frames > kLongLog && !checkpoint_is_due_.exchange(true))
    tidy_job_.run_within(Duration{0});
}

void Upkeep::erasures_changed() {
  erased_up_to_ = 0;
  tidy_job_.run_within(Duration{0});
}

// Files go only once the log is synced. The other order would let a power cut bring back a blob
// whose file is gone.
void Upkeep::sync() noexcept {
  const std::vector<std::filesystem::path> released = pieces_.take_released_files();
  if (sync_is_due_.exchange(false)) {
    sync_job_.run_within(kSyncInterval);
  } else {
    resting_ = true;
  }
  tidy_job_.run_within(Duration{0});
  try {
    if (storage_.files.sync_failure()) return;
    // Another thread may be in the middle of the sync that `unsynced` asked for.
    if (storage_.unsynced.exchange(false) || !released.empty()) storage_.files.sync(Which::log);
    for (const std::filesystem::path& file : released) remove_file(file);
  } catch (const std::system_error&) {
    return;  // A failed sync refuses later writes, and the next start reclaims the files.
  }
}

void Upkeep::tidy() noexcept {
  const std::scoped_lock lock(tidy_mutex_);
  if (storage_.files.sync_failure()) return;
  try {
    if (storage_.frames > kLongLog) checkpoint();
    checkpoint_is_due_ = false;
    if (erase_some() || shrink_some()) {
      // The pause lets a waiting commit take the lock.
      tidy_job_.run_within(resting_ ? 50us : 1ms);
    } else if (resting_) {
      if (storage_.frames > kShortLog) checkpoint();
      const std::scoped_lock writer(storage_.mutex);
      storage_.files.trim_log(storage_.frames);
      storage_.database.drop_cache();
    }
    return;
  } catch (const std::exception&) {
    tidy_job_.run_within(step_size_ > 1 ? Duration{0} : kSyncInterval);
    step_size_ = std::max<std::int64_t>(step_size_ / 4, 1);
  }
  try {
    checkpoint();  // Most likely the disk is full, and a smaller step fits an empty log.
  } catch (const std::exception&) {
    return;
  }
}

void Upkeep::make_room() noexcept {
  finish_disposals();
  sync();
  const std::scoped_lock lock(tidy_mutex_);
  try {
    if (storage_.files.sync_failure()) return;
    checkpoint();
    for (const auto deadline = SteadyClock::now() + 100ms; SteadyClock::now() < deadline;) {
      if (!erase_some()) break;
      checkpoint();
    }
  } catch (const std::exception&) {
    return;  // The commit fails again, and says why.
  }
}

template <class Step>
void Upkeep::timed_write(Step step) {
  const auto started = SteadyClock::now();
  storage_.write(step);
  const bool was_quick = SteadyClock::now() - started < kStepTime;
  step_size_ = std::clamp<std::int64_t>(
      was_quick ? step_size_ + (step_size_ / 4) + 1 : step_size_ / 2, 1, kLargestStep);
  sync_job_.run_within(kSyncInterval);
}

bool Upkeep::erase_some() { return erase_next_children() || erase_released_rows(); }

bool Upkeep::erase_released_rows() {
  const std::scoped_lock lock(storage_.mutex);
  // The pieces may be of any size, so a step that suits small rows would be too long.
  const auto rows =
      pieces_.take_released_rows(static_cast<std::size_t>(std::min<std::int64_t>(step_size_, 256)));
  if (rows.empty()) return false;
  try {
    timed_write([&] {
      for (const std::int64_t id : rows)
        storage_.database.prepared("DELETE FROM pieces WHERE key = ?").run(id);
    });
  } catch (...) {
    pieces_.put_back(rows);
    throw;
  }
  return true;
}

bool Upkeep::erase_next_children() {
  const std::scoped_lock lock(storage_.mutex);
  sqlite::Database& database = storage_.database;
  sqlite::Statement& first = database.prepared("SELECT rowid, * FROM erasures LIMIT 1");
  if (!first.next_row()) return false;
  const std::int64_t erasure = first.number(0);
  const std::string table(first.text(1));
  const std::int64_t parent = first.number(2);
  const std::int64_t through = first.number(3);
  std::ignore = first.next_row();
  const std::int64_t from = std::max(erased_up_to_, parent);  // A child is younger than its parent.
  const std::int64_t next =
      database.number(fmt::format("SELECT key FROM {} WHERE key > {} LIMIT 1 OFFSET {}", table,
                                  from, step_size_ - 1)
                          .c_str());
  const std::int64_t to = next == 0 ? through : std::min(next, through);
  timed_write([&] {
    database.execute(fmt::format("DELETE FROM {} WHERE key > {} AND key <= {} AND parent = {}",
                                 table, from, to, parent)
                         .c_str());
    if (to == through) database.prepared("DELETE FROM erasures WHERE rowid = ?").run(erasure);
  });
  erased_up_to_ = to == through ? 0 : to;
  return true;
}

bool Upkeep::shrink_some() {
  const std::scoped_lock lock(storage_.mutex);
  sqlite::Database& database = storage_.database;
  const std::int64_t free = database.number("PRAGMA freelist_count");
  if (!shrinking_) {
    if (free < (resting_ ? kFewFreePages : kManyFreePages) ||
        free < database.number("PRAGMA page_count") / 8 ||
        database.number("PRAGMA auto_vacuum") == 0) {
      return false;
    }
  }
  shrinking_ = free != 0;
  if (shrinking_) {
    timed_write([&] {
      database.execute(fmt::format("PRAGMA incremental_vacuum({})", step_size_).c_str());
    });
  } else {
    checkpoint();  // Only that shortens the file.
  }
  return true;
}

// Nearly all is copied while commits go on. They wait only for the last of it.
void Upkeep::checkpoint() {
  constexpr int kMostPasses = 3;
  std::optional<sqlite::Database> pin;
  std::uint32_t copied = 0;
  for (int pass = 0; pass < kMostPasses && storage_.frames > copied + kShortLog; ++pass) {
    // An open read keeps a commit from beginning the log again, for which it would have to sync.
    sqlite::Database reader = storage_.connect();
    copied = storage_.frames;
    reader.execute("BEGIN; PRAGMA user_version");
    pin = std::move(reader);
    std::ignore = storage_.connect().checkpoint();
    storage_.files.sync(Which::database);
  }
  const std::scoped_lock lock(storage_.mutex);
  pin.reset();
  if (storage_.frames > 1) finish_checkpoint();
}

void Upkeep::finish_checkpoint() {
  sqlite::Database& database = storage_.database;
  if (!database.checkpoint()) return;
  storage_.files.trim_database(storage_.vfs.log_position().pages);
  const std::string rewrite =
      fmt::format("PRAGMA user_version = {}", database.number("PRAGMA user_version"));
  storage_.write([&] { database.execute(rewrite.c_str()); });
}

}  // namespace lazuli
