#include "emulator/blob/container.hpp"

#include "emulator/blob/pages.hpp"
#include "emulator/core/tracked.hpp"

namespace lazuli {
namespace {

std::string past_position(const std::string& name, const BlobInstance& which) {
  if (!which.snapshot.empty()) return name + '\0' + '1' + which.snapshot;
  return name + '\0' + (which.version_id.empty() ? '3' : '2') + which.version_id;
}

Shelf shelf_of(const BlobProperties& blob) {
  if (!blob.snapshot.empty()) return blob.deleted ? Shelf::deleted_snapshots : Shelf::snapshots;
  if (blob.previous_version) return blob.deleted ? Shelf::deleted_versions : Shelf::versions;
  return blob.deleted ? Shelf::deleted_blobs : Shelf::current;
}

bool is_current(const BlobRecord& blob) { return shelf_of(blob.properties) == Shelf::current; }

std::string shelf_key(const BlobRecord& blob) {
  return is_current(blob) ? blob.name : position_of(blob);
}

std::string tag_entry(const Tags::value_type& tag, const std::string& name) {
  return tag.first + '\0' + tag.second + '\0' + name;
}

const BlobRecord* find_in(const Container::Blobs& blobs, const std::string& key) {
  const auto found = blobs.find(key);
  return found == blobs.end() ? nullptr : &found->second;
}

/// Gives the runs that it overwrote.
std::vector<PageRun> apply_patch(Journal* journal, BlobRecord& blob, const BlobPatch& patch) {
  if (journal != nullptr) {
    journal->on_rollback(
        [&blob, before = blob.properties, extents = blob.content.extents().size()] {
          blob.properties = before;
          blob.content.truncate(extents);
        });
  }
  blob.properties.revision = patch.revision;
  if (blob.properties.type == BlobType::append) {
    blob.content.append(patch.run.content);
    blob.properties.size = blob.content.size();
    ++blob.properties.block_count;
    return {};
  }
  Splice undo = write_run(blob.pages, patch.run);
  if (journal != nullptr) journal->on_rollback([&blob, undo] { splice(blob.pages, undo); });
  return std::move(undo.runs);
}

}  // namespace

std::string position_of(const BlobRecord& blob) {
  const BlobProperties& properties = blob.properties;
  if (is_current(blob)) return blob.name + '\0' + '4';
  return past_position(
      blob.name, {.snapshot = properties.snapshot,
                  .version_id = properties.previous_version ? properties.revision.version_id : ""});
}

std::string key_of(const ContainerRecord& container) {
  // An ETag is 0x and fifteen hexadecimal digits, and no two are alike.
  return container.deleted ? container.name + " 0" + container.revision.etag.substr(2)
                           : container.name;
}

const BlobRecord* Container::find(const std::string& name, const BlobInstance& which) const {
  if (!which.snapshot.empty()) return find_in(shelf(Shelf::snapshots), past_position(name, which));
  const BlobRecord* current = find_in(shelf(Shelf::current), name);
  if (which.version_id.empty() ||
      (current != nullptr && current->properties.revision.version_id == which.version_id)) {
    return current;
  }
  return find_in(shelf(Shelf::versions), past_position(name, which));
}

const BlobRecord* Container::find_deleted(const std::string& name,
                                          const BlobInstance& which) const {
  const Shelf past = which.snapshot.empty() ? Shelf::deleted_versions : Shelf::deleted_snapshots;
  const Blobs& blobs = shelf(which.is_base() ? Shelf::deleted_blobs : past);
  return blobs.empty() ? nullptr : find_in(blobs, past_position(name, which));
}

std::vector<const BlobRecord*> Container::all_on(Shelf which, const std::string& name) const {
  std::vector<const BlobRecord*> found;
  const Blobs& blobs = shelf(which);
  for (auto next = blobs.lower_bound(name); next != blobs.end() && next->second.name == name;
       ++next) {
    found.push_back(&next->second);
  }
  return found;
}

const Container::Staging* Container::find_staging(const std::string& name) const {
  const auto found = stagings_.find(name);
  return found == stagings_.end() ? nullptr : &found->second;
}

void Container::copy_into(AccountState& state) const {
  state.containers.push_back(record_);
  for (const Blobs& blobs : shelves_) {
    const bool live = &blobs == &shelf(Shelf::current) && !record_.deleted;
    for (const auto& [key, blob] : blobs) (live ? state.blobs : state.past_blobs).push_back(blob);
  }
  for (const auto& [name, staging] : stagings_) {
    for (const auto& [id, block] : staging.blocks) state.staged_blocks.push_back(block);
  }
}

void Container::restore(BlobRecord blob) {
  BlobRecord& slot = shelf_for(blob)[shelf_key(blob)];
  slot = std::move(blob);
  index(nullptr, slot);
}

void Container::restore(const BlobPatch& patch) {
  BlobRecord& blob = shelves_.front().at(patch.blob);
  patches_[blob.key].push_back(
      {.key = patch.key, .overwritten = apply_patch(nullptr, blob, patch)});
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
  BlobRecord& slot = tracked::emplace(journal_, shelf_for(blob), shelf_key(blob));
  forget(slot);
  tracked::assign(journal_, slot, std::move(blob));
  index(journal_, slot);
}

void Container::put(const BlobPatch& patch) {
  BlobRecord& blob = shelves_.front().at(patch.blob);
  std::vector<PageRun> overwritten = apply_patch(journal_, blob, patch);
  if (journal_ == nullptr) return;
  journal_->put(patch);
  std::vector<StoredPatch>& patches = tracked::emplace(journal_, patches_, blob.key);
  patches.push_back({.key = patch.key, .overwritten = std::move(overwritten)});
  journal_->on_rollback([&patches] { patches.pop_back(); });
  // Storing the blob whole lets go of overwritten pages, and at this rate costs O(1) a write.
  if (patches.size() > 64 + blob.pages.size() + blob.content.extents().size()) put(blob);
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
  forget(blob);
  tracked::erase(journal_, shelf_for(blob), shelf_key(blob));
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

void Container::discard_expired(Time now) {
  while (!deleted_by_expiry_.empty() && deleted_by_expiry_.begin()->first.first <= now)
    erase(*deleted_by_expiry_.begin()->second);
  while (!stagings_by_activity_.empty() &&
         stagings_by_activity_.begin()->first + std::chrono::weeks{1} <= now) {
    discard_staging(stagings_by_activity_.begin()->second);
  }
}

void Container::erase_from_journal() const {
  if (journal_ == nullptr) return;
  for (const Blobs& blobs : shelves_) {
    for (const auto& [key, blob] : blobs) journal_->erase(RecordKind::blob, blob.key);
  }
  for (const auto& [blob, patches] : patches_) {
    for (const StoredPatch& patch : patches) journal_->erase(RecordKind::patch, patch.key);
  }
  for (const auto& [name, staging] : stagings_) {
    for (const auto& [id, block] : staging.blocks) {
      journal_->erase(RecordKind::staged_block, block.key);
    }
  }
  journal_->erase(RecordKind::container, record_.key);
}

Container::Blobs& Container::shelf_for(const BlobRecord& blob) {
  return shelves_[static_cast<std::size_t>(shelf_of(blob.properties))];
}

void Container::index(Journal* journal, const BlobRecord& blob) {
  if (const auto& deleted = blob.properties.deleted) {
    tracked::emplace(journal, deleted_by_expiry_, {deleted->kept_until, blob.key}, &blob);
  } else if (is_current(blob)) {
    for (const auto& tag : blob.properties.tags)
      tracked::insert(journal, tag_index_, tag_entry(tag, blob.name));
  }
}

void Container::forget(const BlobRecord& blob) {
  if (const auto& deleted = blob.properties.deleted) {
    tracked::erase(journal_, deleted_by_expiry_, {deleted->kept_until, blob.key});
  } else if (is_current(blob)) {
    for (const auto& tag : blob.properties.tags)
      tracked::erase(journal_, tag_index_, tag_entry(tag, blob.name));
  }
  if (const auto found = patches_.find(blob.key); found != patches_.end()) {
    for (const StoredPatch& patch : found->second) journal_->erase(RecordKind::patch, patch.key);
    tracked::erase(journal_, patches_, blob.key);
  }
}

void Container::set_activity(const std::string& name, Staging& staging, Time time) {
  stagings_by_activity_.erase({staging.last_activity, name});
  staging.last_activity = time;
  stagings_by_activity_.emplace(time, name);
}

}  // namespace lazuli
