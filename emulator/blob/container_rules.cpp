// The calls on the service and on whole containers.

#include <fmt/compile.h>

#include <unordered_map>

#include "emulator/blob/blob_service.hpp"
#include "emulator/blob/conditions.hpp"
#include "emulator/core/names.hpp"
#include "emulator/core/tracked.hpp"

namespace lazuli {
namespace {

ContainerInfo describe(const Container& container) {
  const ContainerRecord& record = container.record();
  return {.name = record.name, .revision = record.revision, .metadata = record.metadata};
}

}  // namespace

void BlobService::load(AccountState& state) {
  const auto note = [this](RecordKey key, const Revision& revision) {
    last_key_ = std::max(last_key_, key);
    last_etag_ = std::max<std::int64_t>(last_etag_, std::strtoll(revision.etag.c_str(), {}, 16));
  };
  std::unordered_map<RecordKey, Container*> by_key;
  for (ContainerRecord& record : state.containers) {
    note(record.key, record.revision);
    Container& container = containers_.try_emplace(record.name, journal_).first->second;
    by_key[record.key] = &container;
    container.restore(std::move(record));
  }
  for (BlobRecord& blob : state.blobs) {
    note(blob.key, blob.properties.revision);
    by_key.at(blob.container)->restore(std::move(blob));
  }
  for (StagedBlockRecord& block : state.staged_blocks) {
    note(block.key, {});
    by_key.at(block.container)->restore(std::move(block));
  }
}

void BlobService::copy_into(AccountState& state) const {
  for (const auto& [container_name, container] : containers_) {
    state.containers.push_back(container.record());
    for (const auto& [name, blob] : container.blobs()) state.blobs.push_back(blob);
    for (const auto& [name, staging] : container.stagings()) {
      for (const auto& [id, block] : staging.blocks) state.staged_blocks.push_back(block);
    }
  }
}

// Like Azure's, an ETag is the time in .NET ticks. It goes on rising while the clock is frozen.
Revision BlobService::next_revision(Time now) {
  constexpr Seconds kYearOneToUnix{62'135'596'800};
  last_etag_ = std::max(last_etag_ + 1, (now.time_since_epoch() + kYearOneToUnix).count() * 10);
  return {.etag = fmt::format(FMT_COMPILE("0x{:X}"), last_etag_), .modified_at = now};
}

Result<Container*> BlobService::open(const std::string& name, Time now) {
  const auto found = containers_.find(name);
  if (found == containers_.end()) return not_found(name, errors::kContainerNotFound);
  found->second.discard_abandoned_stagings(now);
  return &found->second;
}

ResultOf<ListContainers> BlobService::apply(const ListContainers& request, Moment /*at*/) {
  return page_of<ContainerInfo>(containers_, request.page, describe);
}

Result<Revision> BlobService::apply(const CreateContainer& request, Moment at) {
  if (const Result<> valid = check_resource_name(request.container); !valid) return valid.error();
  if (const Result<> valid = check_metadata(request.metadata); !valid) return valid.error();
  if (containers_.contains(request.container)) return errors::kContainerAlreadyExists;
  Container& container = tracked::emplace(journal_, containers_, request.container, journal_);
  container.put(ContainerRecord{.key = ++last_key_,
                                .name = request.container,
                                .revision = next_revision(at.now),
                                .metadata = request.metadata});
  return container.record().revision;
}

Result<> BlobService::apply(const DeleteContainer& request, Moment at) {
  const auto container = open(request.container, at.now);
  if (!container) return container.error();
  if (Result<> met = check_write(request.conditions, (*container)->record().revision); !met) {
    return met;
  }
  (*container)->erase_from_journal();
  tracked::erase(journal_, containers_, request.container);
  return Done{};
}

ResultOf<GetContainerProperties> BlobService::apply(const GetContainerProperties& request,
                                                    Moment at) {
  const auto container = open(request.container, at.now);
  if (!container) return container.error();
  return describe(**container);
}

Result<Revision> BlobService::apply(const SetContainerMetadata& request, Moment at) {
  if (const Result<> valid = check_metadata(request.metadata); !valid) return valid.error();
  const auto container = open(request.container, at.now);
  if (!container) return container.error();
  ContainerRecord next = (*container)->record();
  if (const Result<> met = check_write(request.conditions, next.revision); !met) return met.error();
  next.metadata = request.metadata;
  next.revision = next_revision(at.now);
  (*container)->put(std::move(next));
  return (*container)->record().revision;
}

}  // namespace lazuli
