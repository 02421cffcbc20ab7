#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/account/call_facts.hpp"
#include "emulator/account/call_record.hpp"
#include "emulator/account/clock.hpp"
#include "emulator/account/counters.hpp"
#include "emulator/account/keys.hpp"
#include "emulator/account/request_log.hpp"
#include "emulator/core/service_rules.hpp"
#include "lazuli/account.hpp"

namespace lazuli {

/// The calls whose changes are stored together.
struct Commit;
struct BlobChange;
struct PendingEvent;

/// A call's result, which may be shown only once its commit is settled.
template <class T>
struct Staged {
  Result<T> result;
  /// Null if the result is final already.
  std::shared_ptr<Commit> commit;
};

struct Settled {
  Result<> stored = Done{};
  /// The commit failed, and held several callers' changes. None of those calls happened or was
  /// counted, and each may well succeed alone.
  bool try_alone = false;
};

struct MessageWatch {
  bool visible = false;
  /// Null if the wait is over. Else look again when it rings, or after `look_again_in`.
  std::shared_ptr<Bell> bell{};
  Duration look_again_in{};
};

/// The inside of an account. Every call passes here, whether from REST, C++ or the simulator: fault
/// rules, the service's rule in a savepoint, the commit, and then counters, history and events.
///
/// Safe from any thread. Its lock is held only briefly: long work is done under a `Pause`, for
/// which calls wait. The event loop must not block on that, so it goes through
/// `rest/pipeline/turns.hpp`.
class Gate {
 public:
  /// With no journal, the data lives in memory only. With no budget, memory is not counted. Throws
  /// `InputError` on a bad option or a store that cannot be used.
  explicit Gate(const AccountOptions& options, std::unique_ptr<Journal> journal = nullptr,
                std::shared_ptr<MemoryBudget> budget = nullptr, std::size_t number = 0);
  ~Gate();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// How many accounts its emulator had opened before it.
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] const Keys& keys() const { return keys_; }
  [[nodiscard]] const Profile& profile() const { return profile_; }

  // Calls. Each service's `*_calls.cpp` instantiates these for its requests.

  /// Consults the fault rules. Null if the call is to go undisturbed.
  template <Request R>
  std::unique_ptr<Disturbance> foresee(const R& request, const Caller& caller) {
    return disturbed() && caller.counted ? foresee(head_of(request, caller)) : nullptr;
  }
  std::unique_ptr<Disturbance> foresee(CallHead call);
  [[nodiscard]] bool disturbed() const { return disturbed_.load(std::memory_order_relaxed); }

  /// Makes a call and commits it. The caller spends the disturbance's time in its own way.
  template <Request R>
  ResultOf<R> call(const R& request, const Caller& caller,
                   const Disturbance* disturbance = nullptr);
  /// `call` for a simulator's own account, which needs no lock and has no journal.
  template <Request R>
  ResultOf<R> call_in_simulator(const R& request, const Caller& caller) {
    return pass(request, caller, nullptr);
  }
  /// Like `call`, but it leaves the link to its caller, and the commit open for other calls to
  /// share.
  template <Request R>
  Staged<typename R::Reply> stage(const R& request, const Caller& caller = {},
                                  const Disturbance* disturbance = nullptr);
  /// Runs `change` on one service's rules, as a call that meets no fault and is not counted. If it
  /// gives an error, it is taken back. `resource` is the queue whose watchers are to look again.
  Staged<Done> stage_change(Service service, const std::string& resource,
                            const std::function<Result<>(ServiceRules&, Time now)>& change);

  /// Stores the commit if nobody has yet. On an error, none of its calls happened.
  Settled settle(const std::shared_ptr<Commit>& commit);
  /// Absent if that would take a while.
  std::optional<Settled> try_settle(const std::shared_ptr<Commit>& commit);
  /// Null if no call is waiting for one.
  [[nodiscard]] std::shared_ptr<Commit> open_commit() const;

  /// Tells the history the HTTP status of the call that was just staged, and succeeded.
  void note_status(Operation operation, int status);
  /// Counts a request that was refused before it became a typed call.
  void count_refusal(const CallHead& call, const Error& error, bool authenticated);
  /// Takes in an upload, outside the lock. Throws `CallFailed` if memory has no room for it.
  [[nodiscard]] std::unique_ptr<PieceWriter> open_writer(std::uint64_t size) const;

  // Long work

  /// While one lives, no call passes, so its holder can work on the account's state without the
  /// lock.
  class Pause {
   public:
    /// Blocks while another lives.
    explicit Pause(Gate& gate);
    Pause(Pause&& other) noexcept : gate_(std::exchange(other.gate_, nullptr)) {}
    ~Pause();

   private:
    Gate* gate_;
  };

  /// What a caller that cannot block has to wait for before its call; neither if it can go on.
  struct Obstacle {
    /// Rings when a pause ends.
    std::shared_ptr<Bell> bell{};
    /// Some expired records were removed, and there may be more. The commit may be null.
    bool shed_some = false;
    std::shared_ptr<Commit> commit{};
  };
  Obstacle clear_way(Service service, std::string_view resource);

  /// Stores the open commit.
  void settle(const Pause& pause);
  [[nodiscard]] AccountState snapshot(const Pause& pause);
  void restore(const Pause& pause, const AccountState& state);
  void reset(const Pause& pause);
  void reset_clock(const Pause& pause);
  /// Changes the clock's setting, and says what that ends if `expiring` is given.
  void change_clock(const Pause& pause, const ClockChange& change, Expiring* expiring = nullptr);

  // What REST needs around a call. None of these counts as a call.

  /// Gives `look` one service's rules, under the lock. They may hold changes that are not yet
  /// stored.
  template <Service service, class Look>
  auto look(Look look) const {
    const std::scoped_lock lock(mutex_);
    return look(std::as_const(rules<service>()));
  }
  struct CorsMatch {
    /// Whether the service has any rule.
    bool enabled = false;
    std::optional<CorsRule> rule{};
  };
  [[nodiscard]] CorsMatch cors_rule(Service service, std::string_view origin,
                                    std::string_view method) const;
  [[nodiscard]] std::optional<AccessPolicy> stored_policy(Service service,
                                                          const std::string& resource,
                                                          std::string_view id) const;
  [[nodiscard]] PublicAccess public_access(const std::string& container) const;
  [[nodiscard]] bool soft_deletes_blobs() const;
  /// The version of Blob requests that name none.
  [[nodiscard]] std::optional<ApiVersion> default_blob_version() const;

  // Controls, as `Account` describes them

  [[nodiscard]] ClockReading clock();
  FaultReport add_fault(FaultRule rule);
  std::size_t remove_faults(const std::string& name);
  [[nodiscard]] std::vector<FaultReport> faults() const;
  void set_habits(const Habits& habits);
  [[nodiscard]] Habits habits() const;
  [[nodiscard]] Counters counters();
  void reset_counters();
  [[nodiscard]] History history(const HistoryQuery& query) const;
  [[nodiscard]] std::vector<Arrival> arrivals(const std::string& queue) const;
  /// Sends every later call to `observer`, which must outlive its use; null turns that off.
  void set_observer(CallObserver* observer);
  /// As the observer's, if there is one.
  [[nodiscard]] std::string_view client_at(std::string_view peer) const;
  /// How long until a get would find a message; absent if none would.
  [[nodiscard]] std::optional<Duration> time_to_message(const std::string& queue);

  // Events

  /// One look of a wait for a message, for a caller that cannot block.
  MessageWatch watch_for_message(const std::string& queue, Duration time_left);
  /// Rings after the next call that the history shows.
  std::shared_ptr<Bell> watch_calls();
  /// `Emulator::subscribe` calls this, and starts the thread that serves webhooks and retries.
  SubscriptionReport subscribe(Subscription subscription, std::function<void()> wake_courier);
  std::size_t unsubscribe(const std::string& name);
  [[nodiscard]] std::vector<SubscriptionReport> subscriptions() const;
  /// The address that blob events give, without the account.
  void set_blob_url(std::string url);
  /// For the courier: retries what goes to queues, and adds up to `limit` webhook events to `due`.
  /// Gives the real time until there may be more.
  Duration collect_events(std::vector<PendingEvent>& due, std::size_t limit);
  void finish_event(PendingEvent event, int status, std::string_view problem);

 private:
  /// The parts that an undisturbed call does not touch.
  struct Controls;
  using Lock = std::unique_lock<std::mutex>;
  using Services = std::array<std::unique_ptr<ServiceRules>, kServices.size()>;

  template <Request R>
  static CallHead head_of(const R& request, const Caller& caller) {
    return {.operation = R::kOperation,
            .resource = resource_of(request),
            .item = item_of(request),
            .client = caller.name};
  }
  [[nodiscard]] ServiceRules& rules(Service service) const {
    return *services_[static_cast<std::size_t>(service)];
  }
  template <Service service>
  [[nodiscard]] auto& rules() const {
    return static_cast<typename RulesOf<service>::Type&>(rules(service));
  }

  // These need the lock.
  template <Request R>
  ResultOf<R> apply(const R& request, Moment at, const Disturbance* disturbance);
  template <class Rule>
  auto in_savepoint(Service service, std::string_view resource, Time now, Rule rule);
  template <Request R>
  ResultOf<R> pass(const R& request, const Caller& caller, const Disturbance* disturbance);
  void take_back(const Transaction::Savepoint& point, Service service, std::string_view resource,
                 Time now);
  /// Leaves a call to be published with the commit of the changes that it may have seen.
  void defer(const CallFacts& facts, std::unique_ptr<CallRecord> record);
  void publish(CallFacts& facts, CallRecord* record);
  /// All of publishing but the counters.
  void tell_of(const CallFacts& facts, CallRecord* record);
  std::shared_ptr<Commit> join_commit();
  void finish_commit(const Result<>& stored);
  /// These may let go of the lock for a while. Each returns with no pause and no open commit.
  Result<> commit(Lock& lock);
  void settle_others(Lock& lock);
  void end_pause();

  Lock lock_when_free();
  Services new_services();
  void replace_state(const AccountState& state);
  AccountState copy_state(Time now);
  [[nodiscard]] std::int64_t footprint() const;
  void update_switches();

  void before_event(const CallFacts& facts);
  void raise_events(const CallFacts& facts, const Caller& caller);
  std::string event_json(const BlobChange& cause, const BlobProperties& properties, Time now);
  /// Gives a copy's event its JSON. If it is too early for that, or the copy came to nothing, it
  /// puts the event back or drops it, and gives false.
  bool finish_waiting(PendingEvent& event, Time now);
  void deliver_to_queue(PendingEvent event, bool is_new);
  void publish_events(Commit& commit, const Result<>& stored);
  void note_queue_change(Operation operation, std::string_view queue);
  void ring_all_watchers();

  const std::string name_;
  const std::size_t number_;
  const Keys keys_;
  const Profile profile_;
  const BlobFeatures blob_features_;
  mutable std::mutex mutex_;
  std::condition_variable freed_;
  Random seeds_;
  std::unique_ptr<Journal> journal_;
  Transaction transaction_;
  Clock clock_;
  Services services_;
  Meter meter_;
  std::unique_ptr<RequestLog> log_;
  std::unique_ptr<Controls> controls_;
  CallObserver* observer_ = nullptr;
  std::shared_ptr<Commit> open_commit_;
  bool paused_ = false;
  // Each says whether a step of the gate is switched on.
  std::atomic<bool> disturbed_ = false;
  bool subscribed_ = false;
  bool watched_ = false;
};

inline const std::shared_ptr<Gate>& gate_of(const Account& account) { return account.gate_; }

}  // namespace lazuli
