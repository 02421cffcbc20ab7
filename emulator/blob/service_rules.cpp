// The service's own state and settings, and the numbers that it hands out.

#include <fmt/compile.h>

#include <unordered_map>

#include "emulator/blob/blob_service.hpp"
#include "emulator/blob/properties.hpp"
#include "emulator/core/tracked.hpp"

namespace lazuli {

void BlobService::load(AccountState& state) {
  const BlobFeatures wanted = properties_.features;
  properties_ = std::move(state.blob_properties);
  properties_.features.versioning |= wanted.versioning;
  if (wanted.container_retention.days)
    properties_.features.container_retention = wanted.container_retention;

  std::string last_stamp;
  const auto note = [&](RecordKey key, const Revision& revision) {
    last_key_ = std::max(last_key_, key);
    last_etag_ = std::max(last_etag_, ticks_of(revision.etag));
    last_stamp = std::max(last_stamp, revision.version_id);
  };
  std::unordered_map<RecordKey, Container*> by_key;
  for (ContainerRecord& record : state.containers) {
    note(record.key, record.revision);
    auto& containers = record.deleted ? deleted_containers_ : containers_;
    Container& container = containers.try_emplace(key_of(record), journal_).first->second;
    by_key[record.key] = &container;
    container.restore(std::move(record));
  }
  for (std::vector<BlobRecord>* blobs : {&state.blobs, &state.past_blobs}) {
    for (BlobRecord& blob : *blobs) {
      note(blob.key, blob.properties.revision);
      last_stamp = std::max(last_stamp, blob.properties.snapshot);
      by_key.at(blob.container)->restore(std::move(blob));
    }
  }
  for (const BlobPatch& patch : state.patches) {
    note(patch.key, patch.revision);
    by_key.at(patch.container)->restore(patch);
  }
  for (StagedBlockRecord& block : state.staged_blocks) {
    note(block.key, {});
    by_key.at(block.container)->restore(std::move(block));
  }
  if (!last_stamp.empty()) last_stamp_ = parse_iso_date(last_stamp).value_or(Time{});
}

void BlobService::copy_into(AccountState& state) const {
  state.blob_properties = properties_;
  for (const auto& [name, container] : containers_) container.copy_into(state);
  for (const auto& [name, container] : deleted_containers_) container.copy_into(state);
}

// Like Azure's, an ETag is the time in .NET ticks. It goes on rising while the clock is frozen.
Revision BlobService::next_revision(Time now) {
  constexpr Seconds kYearOneToUnix{62'135'596'800};
  last_etag_ = std::max(last_etag_ + 1, (now.time_since_epoch() + kYearOneToUnix).count() * 10);
  return {.etag = fmt::format(FMT_COMPILE("0x{:X}"), last_etag_), .modified_at = now};
}

std::string BlobService::next_stamp(Time now) {
  last_stamp_ = std::max(last_stamp_ + Duration{1}, now);
  return iso_date(last_stamp_);
}

Content BlobService::kept(const Content& content) const {
  return journal_ == nullptr ? content : journal_->keep(content);
}

ResultOf<GetBlobServiceProperties> BlobService::apply(const GetBlobServiceProperties& /*request*/,
                                                      Moment /*at*/) {
  return properties_;
}

Result<> BlobService::apply(const SetBlobServiceProperties& request, Moment /*at*/) {
  auto next = request.change.applied_to(properties_);
  if (!next) return next.error();
  tracked::assign(journal_, properties_, *std::move(next));
  return Done{};
}

ResultOf<GetBlobServiceStats> BlobService::apply(const GetBlobServiceStats& /*request*/,
                                                 Moment at) {
  return GetBlobServiceStats::Reply{.last_sync = at.now};
}

Result<CorsRule> BlobService::apply(const BlobPreflight& request, Moment /*at*/) const {
  const CorsRule* rule =
      matching_rule(properties_.common.cors, request.origin, request.method, request.headers);
  if (rule == nullptr) return errors::kCorsPreflightFailure;
  return *rule;
}

}  // namespace lazuli
