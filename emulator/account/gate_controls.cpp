// What a test can read and set in an account, and what REST looks up around a call.

#include "emulator/account/controls.hpp"
#include "emulator/blob/blob_service.hpp"
#include "emulator/queue/queue_service.hpp"

namespace lazuli {

ClockReading Gate::clock() {
  const std::scoped_lock lock(mutex_);
  return {.now = clock_.now(),
          .frozen = clock_.setting.frozen_at.has_value(),
          .governs_sas = clock_.setting.governs_sas};
}

void Gate::update_switches() {
  disturbed_ = !controls_->faults.empty() || controls_->habits.any() ||
               (observer_ != nullptr && observer_->disturbs());
  subscribed_ = !controls_->outbox.empty();
}

FaultReport Gate::add_fault(FaultRule rule) {
  const std::scoped_lock lock(mutex_);
  FaultReport report = controls_->faults.add(std::move(rule));
  update_switches();
  return report;
}

std::size_t Gate::remove_faults(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const std::size_t removed = controls_->faults.remove(name);
  update_switches();
  return removed;
}

std::vector<FaultReport> Gate::faults() const {
  const std::scoped_lock lock(mutex_);
  return controls_->faults.list();
}

void Gate::set_habits(const Habits& habits) {
  const std::scoped_lock lock(mutex_);
  controls_->habits.set(habits);
  update_switches();
}

Habits Gate::habits() const {
  const std::scoped_lock lock(mutex_);
  return controls_->habits.switches();
}

Counters Gate::counters() {
  const std::scoped_lock lock(mutex_);
  return meter_.read(clock_.now());
}

void Gate::reset_counters() {
  const std::scoped_lock lock(mutex_);
  meter_.reset(clock_.now());
}

History Gate::history(const HistoryQuery& query) const {
  const std::scoped_lock lock(mutex_);
  return log_ == nullptr ? History{} : log_->read(query);
}

std::vector<Arrival> Gate::arrivals(const std::string& queue) const {
  const std::scoped_lock lock(mutex_);
  return log_ == nullptr ? std::vector<Arrival>{} : log_->arrivals(queue);
}

std::string_view Gate::client_at(std::string_view peer) const {
  if (!disturbed()) return {};
  const std::scoped_lock lock(mutex_);
  return observer_ == nullptr ? std::string_view() : observer_->client_at(peer);
}

void Gate::set_observer(CallObserver* observer) {
  const std::scoped_lock lock(mutex_);
  observer_ = observer;
  update_switches();
}

std::optional<Duration> Gate::time_to_message(const std::string& queue) {
  Lock lock(mutex_);
  settle_others(lock);
  const Time now = clock_.now();
  const std::optional<Time> visible_at = rules<Service::queue>().next_visible(queue, now);
  return visible_at ? std::optional(*visible_at - now) : std::nullopt;
}

Gate::CorsMatch Gate::cors_rule(Service service, std::string_view origin,
                                std::string_view method) const {
  const std::scoped_lock lock(mutex_);
  const std::vector<CorsRule>& cors = rules(service).common_properties().cors;
  const CorsRule* rule = matching_rule(cors, origin, method, {});
  return {.enabled = !cors.empty(), .rule = rule == nullptr ? std::nullopt : std::optional(*rule)};
}

std::optional<AccessPolicy> Gate::stored_policy(Service service, const std::string& resource,
                                                std::string_view id) const {
  const std::scoped_lock lock(mutex_);
  const std::vector<AccessPolicy>* policies = rules(service).policies_of(resource);
  if (policies == nullptr) return std::nullopt;
  const auto found = std::ranges::find(*policies, id, &AccessPolicy::id);
  return found == policies->end() ? std::nullopt : std::optional(*found);
}

PublicAccess Gate::public_access(const std::string& container) const {
  return look<Service::blob>([&](const BlobService& blobs) {
    const ContainerRecord* record = blobs.find(container);
    return record == nullptr ? PublicAccess::none : record->public_access;
  });
}

bool Gate::soft_deletes_blobs() const {
  return look<Service::blob>([](const BlobService& blobs) {
    return blobs.properties().delete_retention.days.has_value();
  });
}

std::optional<ApiVersion> Gate::default_blob_version() const {
  return look<Service::blob>([](const BlobService& blobs) {
    return ApiVersion::parse(blobs.properties().default_version);
  });
}

}  // namespace lazuli
