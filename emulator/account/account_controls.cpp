// What a test can read and set in an account: its clock, faults, counters and whole state.

#include "emulator/account/controls.hpp"
#include "emulator/core/tracked.hpp"

namespace lazuli {

Time Account::now() {
  const std::scoped_lock lock(mutex_);
  return clock_.now();
}

ClockReading Account::clock() {
  const std::scoped_lock lock(mutex_);
  return {.now = clock_.now(),
          .frozen = clock_.setting.frozen_at.has_value(),
          .governs_sas = clock_.setting.governs_sas};
}

void Account::advance(Duration duration) {
  constexpr Time kLatest = std::chrono::sys_days{std::chrono::year{9000} / 1 / 1};
  const std::scoped_lock lock(mutex_);
  if (duration < Duration{0} || duration > kLatest - clock_.now()) {
    throw InputError("the clock moves only forward, and not past the year 9000");
  }
  ClockRecord setting = clock_.setting;
  setting.offset += duration;
  if (setting.frozen_at) *setting.frozen_at += duration;
  set_clock(setting);
}

void Account::freeze(bool frozen) {
  const std::scoped_lock lock(mutex_);
  ClockRecord setting = clock_.setting;
  if (frozen == setting.frozen_at.has_value()) return;
  const Time now = clock_.now();
  setting.frozen_at = frozen ? std::optional(now) : std::nullopt;
  setting.offset = now - real_now();
  set_clock(setting);
}

void Account::let_clock_govern_sas(bool governs) {
  const std::scoped_lock lock(mutex_);
  ClockRecord setting = clock_.setting;
  setting.governs_sas = governs;
  set_clock(setting);
}

void Account::set_clock(const ClockRecord& setting) {
  tracked::assign(journal_.get(), clock_.setting, setting);
  if (journal_ != nullptr) commit().require();
  ring_all_watchers();
}

void Account::update_switches() {
  disturbed_ = !controls_->faults.empty() || controls_->habits.any() ||
               (observer_ != nullptr && observer_->disturbs());
  subscribed_ = !controls_->outbox.empty();
}

FaultReport Account::add_fault(FaultRule rule) {
  const std::scoped_lock lock(mutex_);
  FaultReport report = controls_->faults.add(std::move(rule));
  update_switches();
  return report;
}

std::size_t Account::remove_faults(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const std::size_t removed = controls_->faults.remove(name);
  update_switches();
  return removed;
}

std::vector<FaultReport> Account::faults() const {
  const std::scoped_lock lock(mutex_);
  return controls_->faults.list();
}

void Account::set_habits(const Habits& habits) {
  const std::scoped_lock lock(mutex_);
  controls_->habits.set(habits);
  update_switches();
}

Habits Account::habits() const {
  const std::scoped_lock lock(mutex_);
  return controls_->habits.switches();
}

Counters Account::counters() {
  const std::scoped_lock lock(mutex_);
  return meter_.read(clock_.now());
}

void Account::reset_counters() {
  const std::scoped_lock lock(mutex_);
  meter_.reset(clock_.now());
}

History Account::history(const HistoryQuery& query) const {
  const std::scoped_lock lock(mutex_);
  return log_ == nullptr ? History{} : log_->read(query);
}

std::vector<Arrival> Account::arrivals(const std::string& queue) const {
  const std::scoped_lock lock(mutex_);
  return log_ == nullptr ? std::vector<Arrival>{} : log_->arrivals(queue);
}

void Account::set_observer(CallObserver* observer) {
  const std::scoped_lock lock(mutex_);
  observer_ = observer;
  update_switches();
}

AccountState Account::snapshot() {
  const std::scoped_lock lock(mutex_);
  commit_staged();
  AccountState state{.clock = clock_.setting};
  queues_->copy_into(state, clock_.now());
  blobs_->copy_into(state);
  return state;
}

void Account::load(AccountState& state) {
  clock_.start_again(state.clock);
  queues_ = std::make_unique<QueueService>(profile_, Random(seeds_.next()), journal_.get());
  blobs_ = std::make_unique<BlobService>(blob_features_, Random(seeds_.next()), journal_.get());
  queues_->load(state);
  blobs_->load(state);
}

void Account::replace_state(AccountState state) {
  commit_staged();
  if (journal_ != nullptr) {
    journal_->replace(state);
    commit().require();
  }
  load(state);
  ring_all_watchers();
}

void Account::restore(AccountState state) {
  const std::scoped_lock lock(mutex_);
  replace_state(std::move(state));
}

void Account::reset() {
  const std::scoped_lock lock(mutex_);
  replace_state({});
  controls_->faults = {};
  controls_->habits = {};
  controls_->outbox = {};
  update_switches();
  meter_.reset(clock_.now());
  if (log_ != nullptr) log_->clear();
}

std::optional<QueueView> Account::view(const std::string& queue, std::size_t limit) {
  const std::scoped_lock lock(mutex_);
  commit_staged();
  auto view = queues_->view(queue, clock_.now(), limit);
  if (journal_ != nullptr && journal_->has_changes()) commit().require();  // Expired messages.
  return view;
}

std::optional<Duration> Account::time_to_message(const std::string& queue) {
  const std::scoped_lock lock(mutex_);
  commit_staged();
  const Time now = clock_.now();
  const std::optional<Time> visible_at = queues_->next_visible(queue, now);
  return visible_at ? std::optional(*visible_at - now) : std::nullopt;
}

}  // namespace lazuli
