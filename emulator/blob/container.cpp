#include "emulator/blob/container.hpp"

#include "emulator/core/tracked.hpp"

namespace lazuli {

const BlobRecord* Container::find(const std::string& name) const {
  const auto found = blobs_.find(name);
  return found == blobs_.end() ? nullptr : &found->second;
}

const Container::Staging* Container::find_staging(const std::string& name) const {
  const auto found = stagings_.find(name);
  return found == stagings_.end() ? nullptr : &found->second;
}

void Container::restore(BlobRecord blob) {
  BlobRecord& slot = blobs_[blob.name];
  slot = std::move(blob);
}

void Container::restore(StagedBlockRecord block) {
  Staging& staging = stagings_[block.blob];
  set_activity(block.blob, staging, std::max(staging.last_activity, block.staged_at));
  StagedBlockRecord& slot = staging.blocks[block.id];
  slot = std::move(block);
}

void Container::put(ContainerRecord record) {
  tracked::assign(journal_, record_, std::move(record));
}

void Container::put(BlobRecord blob) {
  BlobRecord& slot = tracked::emplace(journal_, blobs_, blob.name);
  tracked::assign(journal_, slot, std::move(blob));
}

void Container::put(StagedBlockRecord block) {
  Staging& staging = tracked::emplace(journal_, stagings_, block.blob);
  if (journal_ != nullptr) {
    journal_->on_rollback([this, &staging, name = block.blob, before = staging.last_activity] {
      set_activity(name, staging, before);
      if (staging.blocks.empty()) stagings_by_activity_.erase({before, name});
    });
  }
  set_activity(block.blob, staging, block.staged_at);
  StagedBlockRecord& slot = tracked::emplace(journal_, staging.blocks, block.id);
  tracked::assign(journal_, slot, std::move(block));
}

void Container::erase(const BlobRecord& blob) {
  if (journal_ != nullptr) journal_->erase(RecordKind::blob, blob.key);
  tracked::erase(journal_, blobs_, blob.name);
}

void Container::discard_staging(const std::string& name) {
  const Staging* staging = find_staging(name);
  if (staging == nullptr) return;
  if (journal_ != nullptr) {
    for (const auto& [id, block] : staging->blocks) {
      journal_->erase(RecordKind::staged_block, block.key);
    }
  }
  const std::pair activity{staging->last_activity, name};
  tracked::erase(journal_, stagings_, activity.second);
  tracked::erase(journal_, stagings_by_activity_, activity);
}

void Container::discard_abandoned_stagings(Time now) {
  while (!stagings_by_activity_.empty() &&
         stagings_by_activity_.begin()->first + std::chrono::weeks{1} <= now) {
    discard_staging(stagings_by_activity_.begin()->second);
  }
}

void Container::erase_from_journal() const {
  if (journal_ == nullptr) return;
  for (const auto& [name, blob] : blobs_) journal_->erase(RecordKind::blob, blob.key);
  for (const auto& [name, staging] : stagings_) {
    for (const auto& [id, block] : staging.blocks) {
      journal_->erase(RecordKind::staged_block, block.key);
    }
  }
  journal_->erase(RecordKind::container, record_.key);
}

void Container::set_activity(const std::string& name, Staging& staging, Time time) {
  stagings_by_activity_.erase({staging.last_activity, name});
  staging.last_activity = time;
  stagings_by_activity_.emplace(time, name);
}

}  // namespace lazuli
