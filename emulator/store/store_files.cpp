#include "emulator/store/store_files.hpp"

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <system_error>

#include "base/invariant.hpp"
#include "base/os/folder.hpp"

namespace lazuli {
namespace {

namespace fs = std::filesystem;

/// The log keeps this much room, which it needs for a delete when the disk is full.
constexpr std::uint64_t kLeastLog = std::uint64_t{64} << 10;
constexpr std::uint64_t kRestingLog = std::uint64_t{1} << 20;

/// The pages that the database has once this frame is applied; 0 unless it ends a commit.
std::uint32_t pages_after(std::string_view frame_header) {
  return boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(&frame_header[4]));
}

/// Whether commits of this log lie beyond the point to which it can be read.
bool has_stranded_commits(const File& log, const LogPosition& recovered) {
  std::array<char, kLogHeader> header{};
  if (log.read_some(0, header) < header.size()) return false;
  if (recovered.salts == LogPosition{}.salts) return true;  // SQLite could not read the header.
  const std::string_view salts(&header[16], 8);
  std::string frame(kFrameHeader, '\0');
  int commits = 0;
  for (std::uint64_t offset = kLogHeader + (recovered.frames * kFrame);
       log.read_some(offset, frame) == frame.size(); offset += kFrame) {
    if (frame.compare(8, 8, salts) == 0 && pages_after(frame) != 0) ++commits;
  }
  return commits > 1;  // One may be a commit that a crash cut short.
}

}  // namespace

StoreFiles::StoreFiles(fs::path folder)
    : folder_(std::move(folder)),
      database_(folder_ / kDatabaseName, File::Mode::update),
      database_size_(database_.size()) {
  if (path_exists(folder_ / kLogName)) log_.emplace(folder_ / kLogName, File::Mode::update);
}

void StoreFiles::check_log(const LogPosition& recovered, bool format_has_mark) const {
  if (!LogMark::allows(folder_, recovered)) {
    throw std::runtime_error(std::string("its log, ") + kLogName +
                             ", is damaged or gone, with writes that were acknowledged. To go on "
                             "without them, remove " +
                             LogMark::kName);
  }
  if (!format_has_mark && log_ && has_stranded_commits(*log_, recovered)) {
    throw std::runtime_error(std::string("its log, ") + kLogName +
                             ", is damaged, and holds writes that cannot be read");
  }
}

void StoreFiles::allow_writes(const LogPosition& recovered) {
  if (!log_) log_.emplace(folder_ / kLogName, File::Mode::create);
  log_is_new_ = log_->size() == 0;
  mark_.emplace(folder_, recovered);
}

std::uint64_t StoreFiles::size(Which which) const {
  if (which == Which::database) return database_.size();
  return log_ ? log_->size() : 0;
}

std::size_t StoreFiles::read(Which which, std::uint64_t offset, std::span<char> into) const {
  if (which == Which::database) return database_.read_some(offset, into);
  return log_ ? log_->read_some(offset, into) : 0;
}

void StoreFiles::write(Which which, std::uint64_t offset, std::string_view bytes) {
  invariant(mark_.has_value(), "a store is not written before it is accepted");
  if (which == Which::database) {
    database_.write(offset, bytes);
  } else {
    write_log(offset, bytes);
  }
}

void StoreFiles::write_log(std::uint64_t offset, std::string_view bytes) {
  const File& log = log_.value();  // NOLINT(bugprone-unchecked-optional-access)
  if (offset == 0) {
    log.reserve(kLeastLog);
    log.write(offset, bytes);
    return;
  }
  log_is_new_ = false;
  written_in_transaction_ = true;
  const bool is_header = (offset - kLogHeader) % kFrame == 0;
  // With its room taken now, a checkpoint never finds the disk full, so the log can always restart.
  if (is_header) reserve_database(pages_after(bytes));
  if (!gathering_) {
    log.write(offset, bytes);
    return;
  }
  if (gathered_.empty()) gathered_from_ = offset;
  invariant(offset == gathered_from_ + gathered_.size(),
            "SQLite writes a commit's frames in order");
  gathered_ += bytes;
  if (is_header) {
    last_frame_has_begun_ = pages_after(bytes) != 0;
  } else if (last_frame_has_begun_) {
    log.write(gathered_from_, gathered_);
  }
}

void StoreFiles::end_commit() {
  gathering_ = false;
  gathered_.clear();
  if (gathered_.capacity() > 4 * kRestingLog) gathered_.shrink_to_fit();
}

void StoreFiles::reserve_database(std::uint64_t pages) {
  const std::uint64_t needed = pages * kDatabasePage;
  if (needed <= database_size_) return;
  const std::uint64_t ample = needed + (std::min<std::uint64_t>(pages / 8, 1024) * kDatabasePage);
  try {
    database_.reserve(ample);
    database_size_ = ample;
  } catch (const std::system_error&) {
    database_.reserve(needed);
    database_size_ = needed;
  }
}

void StoreFiles::sync(Which which) {
  try {
    if (which == Which::database) {
      database_.sync();
    } else {
      sync_log();
    }
  } catch (const std::system_error& cause) {
    const std::scoped_lock lock(failure_mutex_);
    failure_ = cause.what();
    has_failed_ = true;
    throw;
  }
}

void StoreFiles::sync_log() {
  // SQLite syncs a log's header so that older frames cannot pass for new. A new log has none.
  if (log_is_new_ || !log_ || !mark_) return;
  const LogPosition covered = mark_->written();
  log_->sync();
  if (!folder_is_synced_) sync_folder(folder_);
  folder_is_synced_ = true;
  mark_->note_synced(covered);
}

void StoreFiles::note_commit(const LogPosition& position) {
  if (mark_) mark_->note_written(position);
}

void StoreFiles::trim_database(std::uint64_t pages) {
  if (database_size_ <= pages * kDatabasePage) return;
  database_size_ = pages * kDatabasePage;
  database_.truncate(database_size_);
}

void StoreFiles::trim_log(std::uint32_t frames) {
  gathered_.shrink_to_fit();
  const std::uint64_t kept = std::max(kRestingLog, kLogHeader + (frames * kFrame));
  if (log_ && log_->size() > kept) log_->truncate(kept);
}

void StoreFiles::remove_log() {
  // A power cut must not leave the mark without its log.
  remove_file(folder_ / LogMark::kName);
  if (!log_is_new_) sync_folder(folder_);
  remove_file(folder_ / kLogName);
}

std::optional<std::string> StoreFiles::sync_failure() const {
  if (!has_failed_.load(std::memory_order_relaxed)) return std::nullopt;
  const std::scoped_lock lock(failure_mutex_);
  return failure_;
}

}  // namespace lazuli
