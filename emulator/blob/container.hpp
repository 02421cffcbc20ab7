#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include "emulator/core/journal.hpp"

namespace lazuli {

/// The blobs and uncommitted blocks of one container. Every change to them is journalled here.
class Container {
 public:
  /// The uncommitted blocks of one blob name.
  struct Staging {
    std::map<std::string, StagedBlockRecord> blocks;
    Time last_activity{};
  };

  explicit Container(Journal* journal) : journal_(journal) {}
  // Rollbacks refer to this object, so it stays where it is.
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;

  [[nodiscard]] const ContainerRecord& record() const { return record_; }
  [[nodiscard]] const std::map<std::string, BlobRecord>& blobs() const { return blobs_; }
  [[nodiscard]] const std::map<std::string, Staging>& stagings() const { return stagings_; }
  [[nodiscard]] const BlobRecord* find(const std::string& name) const;
  [[nodiscard]] const Staging* find_staging(const std::string& name) const;

  // These take in records that the journal has already.
  void restore(ContainerRecord record) { record_ = std::move(record); }
  void restore(BlobRecord blob);
  void restore(StagedBlockRecord block);

  void put(ContainerRecord record);
  /// A blob or block that replaces another must carry its key.
  void put(BlobRecord blob);
  void put(StagedBlockRecord block);
  void erase(const BlobRecord& blob);
  void discard_staging(const std::string& name);
  /// Azure drops a blob's uncommitted blocks a week after the last of them came.
  void discard_abandoned_stagings(Time now);
  /// Erases every record from the journal, for a caller that is about to drop the container.
  void erase_from_journal() const;

 private:
  void set_activity(const std::string& name, Staging& staging, Time time);

  Journal* journal_;
  ContainerRecord record_;
  std::map<std::string, BlobRecord> blobs_;
  std::map<std::string, Staging> stagings_;
  std::set<std::pair<Time, std::string>> stagings_by_activity_;
};

}  // namespace lazuli
