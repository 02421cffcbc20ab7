// The service's own state and settings, and the numbers that it hands out.

#include <fmt/compile.h>

#include <algorithm>
#include <unordered_map>

#include "emulator/blob/blob_service.hpp"
#include "emulator/blob/layout.hpp"
#include "emulator/blob/properties.hpp"
#include "emulator/core/loading.hpp"
#include "emulator/core/names.hpp"
#include "emulator/core/tracked.hpp"

namespace lazuli {

void BlobService::load(AccountState& state, Journal* unread) {
  const BlobFeatures wanted = properties_.features;
  properties_ = std::move(state.blob_properties);
  properties_.features.versioning |= wanted.versioning;
  if (wanted.container_retention.days)
    properties_.features.container_retention = wanted.container_retention;

  std::string last_stamp;
  const auto note = [&](const Revision& revision) {
    transaction_.note_issued(Series::etag, ticks_of(revision.etag));
    last_stamp = std::max(last_stamp, revision.version_id);
  };
  std::unordered_map<RecordKey, Container*> by_key;
  for (ContainerRecord& record : state.containers) {
    note(record.revision);
    auto& containers = record.deleted ? deleted_containers_ : containers_;
    Container& container = containers.try_emplace(key_of(record), transaction_).first->second;
    by_key[record.key] = &container;
    container.restore(std::move(record));
  }
  const auto restore = [&](const BlobRecord& blob) {
    note(blob.properties.revision);
    last_stamp = std::max(last_stamp, blob.properties.snapshot);
    parent_in(by_key, blob.container)->restore(blob);
  };
  std::ranges::for_each(state.blobs, restore);
  std::ranges::for_each(state.past_blobs, restore);
  if (unread != nullptr) read_records<BlobRecord>(*unread, transaction_, restore);
  for (StagedBlockRecord& block : state.staged_blocks) {
    parent_in(by_key, block.container)->restore(std::move(block));
  }
  if (!last_stamp.empty()) {
    transaction_.note_issued(
        Series::blob_stamp, parse_iso_date(last_stamp).value_or(Time{}).time_since_epoch().count());
  }
}

void BlobService::copy_into(AccountState& state, Time /*now*/) const {
  state.blob_properties = properties_;
  for (const auto& [name, container] : containers_) container.copy_into(state);
  for (const auto& [name, container] : deleted_containers_) container.copy_into(state);
}

std::int64_t BlobService::footprint() const {
  std::int64_t bytes = 0;
  for (const auto& [name, container] : containers_) bytes += container.footprint_of_copy();
  for (const auto& [name, container] : deleted_containers_) bytes += container.footprint_of_copy();
  return bytes;
}

const std::vector<AccessPolicy>* BlobService::policies_of(const std::string& container) const {
  const ContainerRecord* record = find(container);
  return record == nullptr ? nullptr : &record->policies;
}

bool BlobService::shed_expired(std::string_view container, Time now) {
  if (container.empty()) {
    return std::ranges::any_of(containers_, [&](auto& entry) {
      return entry.second.discard_expired(now, kFewRecords / 2);
    });
  }
  const auto found = containers_.find(container);
  return found != containers_.end() && (found->second.discard_expired(now, kFewRecords / 2) ||
                                        finish_copies(found->second, now, kFewRecords / 2));
}

void BlobService::count_expiring(Time from, Time to, Expiring& expiring) const {
  for (const auto& [name, container] : containers_)
    expiring.retained += container.count_expiring(from, to);
  for (const auto& [name, container] : deleted_containers_) {
    const Time end = container.record().deleted.value_or(Deletion{}).kept_until;
    if (from < end && end <= to) ++expiring.retained;
  }
}

// Like Azure's, an ETag is the time in .NET ticks. It goes on rising while the clock is frozen.
Revision BlobService::next_revision(Time now) {
  constexpr Seconds kYearOneToUnix{62'135'596'800};
  constexpr std::int64_t kTicksInAMinute = 600'000'000;
  const std::int64_t ticks = transaction_.next_in(
      Series::etag, (now.time_since_epoch() + kYearOneToUnix).count() * 10, kTicksInAMinute);
  return {.etag = fmt::format(FMT_COMPILE("0x{:X}"), ticks), .modified_at = now};
}

std::string BlobService::next_stamp(Time now) {
  return iso_date(
      Time{Duration{transaction_.next_in(Series::blob_stamp, now.time_since_epoch().count(), 0)}});
}

Layout BlobService::kept(const Layout& layout) { return LayoutKeeper(transaction_).keep(layout); }

ResultOf<GetBlobServiceProperties> BlobService::apply(const GetBlobServiceProperties& /*request*/,
                                                      Moment /*at*/) {
  return properties_;
}

Result<> BlobService::apply(const SetBlobServiceProperties& request, Moment at) {
  auto next = request.change.applied_to(properties_);
  if (!next) return next.error();
  tracked::assign(transaction_, Setting::blob_properties, properties_, *std::move(next));
  const std::string web(kWebContainer);
  if (request.change.static_website && properties_.static_website.enabled &&
      !containers_.contains(web))
    apply(CreateContainer{.container = web}, at).require();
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
