// An account's whole state: loading it, copying it, and putting another in its place.

#include "base/background.hpp"
#include "emulator/account/controls.hpp"
#include "emulator/account/stored_state.hpp"
#include "emulator/blob/blob_service.hpp"
#include "emulator/core/names.hpp"
#include "emulator/queue/queue_service.hpp"
#include "emulator/table/table_service.hpp"

namespace lazuli {
namespace {

void check(const AccountOptions& options) {
  const std::size_t limit = options.profile.max_message_size.value_or(1);
  if (limit < 1 || limit > kLargestMessageLimit) {
    throw InputError("the message size limit must be between 1 byte and 16 MiB");
  }
  check_account_name(options.name);
}

}  // namespace

Gate::Gate(const AccountOptions& options, std::unique_ptr<Journal> journal,
           std::shared_ptr<MemoryBudget> budget, std::size_t number)
    : name_(options.name),
      number_(number),
      keys_(options.keys),
      profile_(options.profile),
      blob_features_(options.blob_features),
      seeds_(options.seed ? *options.seed : fresh_seed()),
      journal_(std::move(journal)),
      transaction_(journal_.get(), std::move(budget)),
      clock_(options.simulated_time),
      meter_(profile_,
             clock_.is_simulated() ? Meter::Window::whole_run : Meter::Window::latest_stretch),
      log_(options.simulated_time == nullptr ? std::make_unique<RequestLog>() : nullptr),
      controls_(std::make_unique<Controls>()) {
  check(options);
  services_ = new_services();
  const Loader load = [this](AccountState& state, Journal* unread) {
    clock_.start_again(state.clock);
    for (const auto& service : services_) service->load(state, unread);
  };
  if (journal_ != nullptr) {
    open_state(*journal_, transaction_, load);
  } else {
    AccountState nothing;
    load(nothing, nullptr);
  }
  meter_.reset(clock_.now());
}

Gate::~Gate() {
  if (journal_ == nullptr) return;
  transaction_.roll_back();  // Nobody was told of what is not committed.
  finish_disposals();
  journal_->stop_reclaiming();  // The blobs are about to let go of their content.
}

Gate::Services Gate::new_services() {
  Services services;
  services[static_cast<std::size_t>(Service::queue)] =
      std::make_unique<QueueService>(profile_, Random(seeds_.next()), transaction_);
  services[static_cast<std::size_t>(Service::blob)] =
      std::make_unique<BlobService>(blob_features_, Random(seeds_.next()), transaction_);
  services[static_cast<std::size_t>(Service::table)] = std::make_unique<TableService>(transaction_);
  return services;
}

std::int64_t Gate::footprint() const {
  std::int64_t bytes = 0;
  for (const auto& service : services_) bytes += service->footprint();
  return bytes;
}

AccountState Gate::copy_state(Time now) {
  AccountState state{.clock = clock_.setting};
  for (const auto& service : services_) service->copy_into(state, now);
  return state;
}

AccountState Gate::snapshot(const Pause& pause) {
  settle(pause);
  std::shared_ptr<const Charge> charge;
  if (const auto& budget = transaction_.budget()) {
    budget->require_room(static_cast<std::uint64_t>(footprint()));
    charge = std::make_shared<Charge>(budget, footprint());
  }
  AccountState state = copy_state(clock().now);
  state.charge = std::move(charge);
  return state;
}

void Gate::replace_state(const AccountState& state) {
  AccountState kept = store_state(state, journal_.get(), transaction_);
  Services services = new_services();
  for (const auto& service : services) service->load(kept, nullptr);
  const std::scoped_lock lock(mutex_);  // Released before the old services are freed.
  services_.swap(services);
  clock_.start_again(state.clock);
  ring_all_watchers();
}

void Gate::restore(const Pause& pause, const AccountState& state) {
  settle(pause);
  if (transaction_.budget() != nullptr && state.charge != nullptr) {
    const std::int64_t more = static_cast<const Charge*>(state.charge.get())->bytes() - footprint();
    if (more > 0) transaction_.budget()->require_room(static_cast<std::uint64_t>(more));
  }
  replace_state(state);
}

void Gate::reset(const Pause& pause) {
  settle(pause);
  replace_state({});
  transaction_.restart(Series::blob_stamp);
  transaction_.restart(Series::entity_stamp);
  transaction_.put_series();
  settle(pause);
  const std::scoped_lock lock(mutex_);
  controls_->faults = {};
  controls_->habits = {};
  controls_->outbox = {};
  update_switches();
  meter_.reset(clock_.now());
  if (log_ != nullptr) log_->clear();
}

void Gate::reset_clock(const Pause& pause) {
  settle(pause);
  const Time now = clock().now;
  const Duration shift = real_now() - now;
  AccountState state = copy_state(now);
  shift_times(state, now, shift);
  state.clock = {.governs_sas = state.clock.governs_sas};
  replace_state(state);
  // No entity is ahead of the clock any more, so new timestamps need only pass this moment.
  transaction_.restart(Series::entity_stamp);
  transaction_.note_issued(Series::entity_stamp, DateTime(now + shift).time_since_epoch().count());
  transaction_.put_series();
  settle(pause);
  const std::scoped_lock lock(mutex_);
  controls_->faults.shift_times(shift);
  controls_->habits.shift_times(shift);
  controls_->outbox.shift_times(shift);
  meter_.shift_times(shift);
}

void Gate::change_clock(const Pause& pause, const ClockChange& change, Expiring* expiring) {
  settle(pause);
  const Time now = clock().now;
  const ClockRecord setting = change.applied_to(clock_.setting, now);
  transaction_.put(Setting::clock, setting);
  const Result<> stored = journal_ == nullptr ? Done{} : journal_->commit(transaction_.changes());
  transaction_.accept();
  stored.require();
  for (const auto& service : services_) {
    if (expiring != nullptr) service->count_expiring(now, now + change.advance, *expiring);
  }
  const std::scoped_lock lock(mutex_);
  // On a frozen clock, advancing is how time passes.
  if (!clock_.setting.frozen_at) meter_.note_jump(change.advance);
  clock_.setting = setting;
  ring_all_watchers();
}

}  // namespace lazuli
