// What happens to a call before and after its rule: faults, the commit, and publishing.

#include "base/invariant.hpp"
#include "emulator/account/controls.hpp"
#include "emulator/account/gate_calls.hpp"
#include "emulator/queue/queue_service.hpp"

namespace lazuli {
namespace {

constexpr std::size_t kUsualCallsInACommit = 32;

}  // namespace

std::unique_ptr<Disturbance> Gate::foresee(CallHead call) {
  const std::scoped_lock lock(mutex_);
  const Time now = clock_.now();
  if (call.operation == Operation::get_messages || call.operation == Operation::peek_messages) {
    call.visible =
        rules<Service::queue>().count_visible(std::string(call.resource), now, kLargestBatch);
  }
  Disturbance disturbance;
  controls_->habits.disturb(call, now, disturbance);
  controls_->faults.disturb(call, now, disturbance);
  if (observer_ != nullptr) observer_->disturb(call, disturbance);
  return disturbance.cause.empty() ? nullptr
                                   : std::make_unique<Disturbance>(std::move(disturbance));
}

void Gate::take_back(const Transaction::Savepoint& point, Service service,
                     std::string_view resource, Time now) {
  if (transaction_.savepoint().last_undo == point.last_undo &&
      transaction_.changes().size() == point.changes) {
    return;
  }
  transaction_.roll_back_to(point);
  // What has expired stays gone, or each failing call would remove it again.
  while (rules(service).shed_expired(resource, now)) {
  }
}

Staged<Done> Gate::stage_change(Service service, const std::string& resource,
                                const std::function<Result<>(ServiceRules&, Time)>& change) {
  const Lock lock = lock_when_free();
  const Time now = clock_.now();
  const Result<> result =
      in_savepoint(service, resource, now, [&] { return change(rules(service), now); });
  if (result) note_queue_change(Operation::update_message, resource);
  return {.result = result, .commit = join_commit()};
}

Gate::Obstacle Gate::clear_way(Service service, std::string_view resource) {
  const std::scoped_lock lock(mutex_);
  if (paused_) return {.bell = controls_->waiting_for_pause.add()};
  if (resource.empty() || !rules(service).shed_expired(resource, clock_.now())) return {};
  return {.shed_some = true, .commit = join_commit()};
}

void Gate::defer(const CallFacts& facts, std::unique_ptr<CallRecord> record) {
  if (open_commit_ == nullptr) open_commit_ = std::make_shared<Commit>();
  // Growing would move each call's texts several times.
  if (open_commit_->calls.size() == 1) open_commit_->calls.reserve(kUsualCallsInACommit);
  open_commit_->calls.push_back(
      {.facts = facts,
       .resource = std::string(facts.head.resource),
       .item = std::string(facts.head.item),
       .client = std::string(facts.head.client),
       .fault = std::string(facts.fault),
       .error = facts.error == nullptr ? std::nullopt : std::optional(*facts.error),
       .record = std::move(record)});
}

std::shared_ptr<Commit> Gate::join_commit() {
  if (transaction_.changes().empty()) {
    transaction_.accept();
    return nullptr;
  }
  if (open_commit_ == nullptr) open_commit_ = std::make_shared<Commit>();
  ++open_commit_->callers;
  return open_commit_;
}

void Gate::tell_of(const CallFacts& facts, CallRecord* record) {
  if (facts.counted) {
    if (log_ != nullptr) log_->add(facts);
    if (disturbed() && facts.applied) {
      controls_->habits.note_success(facts.head.operation, facts.head.resource, facts.time);
    }
    if (watched_) controls_->watchers.of_calls.ring();
  }
  if ((watched_ || subscribed_) && facts.changed_queue())
    note_queue_change(facts.head.operation, facts.head.resource);
  if (record != nullptr && observer_ != nullptr) observer_->observe(std::move(*record));
}

void Gate::note_status(Operation operation, int status) {
  const std::scoped_lock lock(mutex_);
  if (open_commit_ != nullptr && !open_commit_->calls.empty()) {
    CallFacts& facts = open_commit_->calls.back().facts;
    if (facts.head.operation == operation) facts.status = status;
  } else if (log_ != nullptr) {
    log_->note_status(operation, status);
  }
}

void Gate::count_refusal(const CallHead& call, const Error& error, bool authenticated) {
  const std::scoped_lock lock(mutex_);
  CallFacts facts(call, clock_.now());
  facts.error = &error;
  facts.authenticated = authenticated;
  publish(facts, nullptr);
}

void Gate::finish_commit(const Result<>& stored) {
  if (stored) {
    transaction_.accept();
  } else {
    transaction_.roll_back();
  }
  const std::shared_ptr<Commit> commit = std::exchange(open_commit_, nullptr);
  if (commit == nullptr) return;
  commit->outcome = {.stored = stored, .try_alone = !stored && commit->callers > 1};
  if (commit->outcome.try_alone) commit->calls.clear();
  for (Commit::Call& call : commit->calls) {
    CallFacts& facts = call.facts;
    if (!stored) {
      call.error = stored.error();
      facts.applied = false;
      facts.usage = {.bytes_in = facts.usage.bytes_in};
      if (call.record != nullptr) call.record->error = stored.error().code;
    }
    facts.head = {.operation = facts.head.operation,
                  .resource = call.resource,
                  .item = call.item,
                  .client = call.client};
    facts.fault = call.fault;
    facts.error = call.error ? &*call.error : nullptr;
    publish(facts, call.record.get());
  }
  if (!commit->events.empty()) publish_events(*commit, stored);
}

Result<> Gate::commit(Lock& lock) {
  invariant(!paused_, "a commit is not made during another's pause");
  if (transaction_.changes().empty() || journal_->try_commit(transaction_.changes())) {
    finish_commit(Done{});
    return Done{};
  }
  paused_ = true;
  lock.unlock();
  Result<> stored = journal_->commit(transaction_.changes());
  lock.lock();
  finish_commit(stored);
  end_pause();
  return stored;
}

void Gate::settle_others(Lock& lock) {
  freed_.wait(lock, [this] { return !paused_; });
  if (open_commit_ != nullptr)
    std::ignore = commit(lock);  // Its callers are told when they settle.
}

Settled Gate::settle(const std::shared_ptr<Commit>& commit) {
  Lock lock(mutex_);
  if (commit == open_commit_) settle_others(lock);
  return commit->outcome;
}

std::optional<Settled> Gate::try_settle(const std::shared_ptr<Commit>& commit) {
  const std::scoped_lock lock(mutex_);
  if (commit == open_commit_) {
    if (paused_ || !journal_->try_commit(transaction_.changes())) return std::nullopt;
    finish_commit(Done{});
  }
  return commit->outcome;
}

void Gate::settle(const Pause& /*pause*/) {
  if (transaction_.changes().empty()) return;
  const Result<> stored = journal_->commit(transaction_.changes());
  const std::scoped_lock lock(mutex_);
  finish_commit(stored);
}

std::shared_ptr<Commit> Gate::open_commit() const {
  const std::scoped_lock lock(mutex_);
  return open_commit_;
}

Gate::Lock Gate::lock_when_free() {
  Lock lock(mutex_);
  freed_.wait(lock, [this] { return !paused_; });
  return lock;
}

Gate::Pause::Pause(Gate& gate) : gate_(&gate) {
  const Lock lock = gate.lock_when_free();
  gate.paused_ = true;
}

Gate::Pause::~Pause() {
  if (gate_ == nullptr) return;
  const std::scoped_lock lock(gate_->mutex_);
  gate_->end_pause();
}

void Gate::end_pause() {
  paused_ = false;
  freed_.notify_all();
  controls_->waiting_for_pause.ring();
  if (subscribed_) controls_->wake_courier();
}

std::unique_ptr<PieceWriter> Gate::open_writer(std::uint64_t size) const {
  if (size <= kLargestCommittedPiece) return writer_to_memory(size);
  if (journal_ != nullptr) return journal_->open_writer();
  const std::shared_ptr<MemoryBudget>& budget = transaction_.budget();
  return budget == nullptr ? writer_to_memory(size) : counted_writer(budget, size);
}

}  // namespace lazuli
