// The director's part that lets calls through, one at a time.

#include <algorithm>
#include <tuple>

#include "sim/programs/director.hpp"

namespace lazuli::sim {
namespace {

using Link = Disturbance::Link;
using std::chrono::milliseconds;

/// Calls go through at each multiple of this, so those that are made at about one time are in
/// flight together.
constexpr milliseconds kTurn{10};
constexpr milliseconds kRealTurn{50};
constexpr std::uint64_t kMostTurnsOfJitter = 20;

constexpr std::int64_t kEffortOfACall = 10;
/// A program makes this many idle calls before they are answered slowly.
constexpr std::int64_t kBriskCalls = 3;
constexpr std::int64_t kBriskCallsAtWork = 200;
/// No timeout of a client's, and no renewal, should suffer from this much.
constexpr Duration kHarmlessDelay = Seconds{1};

bool was_kept_out(const Entry& call) {
  return call.error == kNoReply.code || call.error == errors::kServerBusy.code ||
         call.error == errors::kAuthorizationFailure.code;
}

bool is_routine_call(const StepView& view) {
  return view.kind == Entry::Kind::call && is_routine(view.head.operation, view.head.visible != 0);
}

}  // namespace

Time Director::next_turn(Time after) const {
  const Duration turn = sight_.pace == Pace::real ? kRealTurn : kTurn;
  return after + turn - (after.time_since_epoch() % turn);
}

void Director::note_arrival(HeldCall call, Time now) {
  Player* player = cast_.find(call.program);
  player->role.calls = player->has_ever_called = player->life.has_called = true;
  player->life.heard_at = now;
  const auto jitter =
      static_cast<std::int64_t>(schedule_->seed ? jitter_.next() % kMostTurnsOfJitter : 0);
  pending_.push_back({.call = std::move(call),
                      .player = player,
                      .due = next_turn(now + (jitter * kTurn)),
                      .arrived_after = passages_.size()});
  referee_.note_effort(kEffortOfACall);
}

void Director::note_call(Entry call) {
  recorder_.add_detail(call);
  if (was_kept_out(call)) return;
  const bool is_request = call.kind == Entry::Kind::request;
  const bool changes = call.error.empty() && !is_request &&
                       info(call.operation).effect == Effect::writes &&
                       (call.operation != Operation::get_messages || !call.subjects.empty());
  is_state_stale_ = is_state_stale_ || changes;
  Player* player = cast_.find(call.caller);
  if (player == nullptr) {
    call.caller.clear();
  } else {
    if (player->state == Player::State::running) cast_.note_call(*player, call);
    if (call.error.empty() && referee_.note_call(call)) {
      player->life.repeats.forget(call.time);
      player->life.effects_followed = 0;
      hurry_idlers();
    }
    // Heartbeats and renewals would drown the story, and tell the checker nothing new.
    const bool is_aside = !changes || call.operation == Operation::lease_blob ||
                          call.operation == Operation::update_message;
    if (is_aside && !is_request && player->life.idle_calls > kBriskCalls) return;
  }
  if (is_request) {
    run_.history.push_back(std::move(call));
  } else {
    recorder_.record(std::move(call));
  }
}

StepView Director::view_of(const Pending& pending) const {
  const HeldCall& call = pending.call;
  StepView view{.kind = call.is_outside ? Entry::Kind::request : Entry::Kind::call,
                .head = {.operation = call.operation,
                         .resource = call.resource,
                         .item = call.item,
                         .client = call.program},
                .time = sight_.now,
                .can_stall = !pending.player->life.held.empty()};
  const AccountState& state = run_.state;
  const auto queue = std::ranges::find(state.queues, call.resource, &QueueRecord::name);
  if (!is_poll(call.operation) || queue == state.queues.end()) return view;
  view.head.visible = static_cast<std::size_t>(
      std::ranges::count_if(state.messages, [&](const MessageRecord& message) {
        return message.queue == queue->key && message.delivery.visible_at <= view.time &&
               view.time < message.expires_at;
      }));
  return view;
}

// Each poll of an idle program costs real time. Storage may be slow, so it answers ever later the
// longer nothing happens, and at once when something does.
Duration Director::slowness_for(const Pending& pending, const StepView& view) const {
  const Player::Life& life = pending.player->life;
  const Time now = sight_.now;
  const Time held = held_until(*pending.player);
  const bool polls = is_routine_call(view) && is_poll(view.head.operation);
  if (sight_.pace != Pace::simulated || life.kill_at != kNever ||
      life.idle_calls < (held > now ? kBriskCallsAtWork : kBriskCalls))
    return {};
  if (!polls && (held > now || !life.repeats.is_habit(pending.call))) return {};
  // A stall may have put the start of the silence in the future.
  Duration delay =
      std::max(now - referee_.silent_since(), life.idle_calls * Duration{kTurn} * 10) / 4;
  if (held > now) delay = std::min(delay, (held - now) / 8);
  if (!polls || life.has_lease) return std::min(delay, kHarmlessDelay);
  return std::min(
      delay, std::max(kHarmlessDelay, sight_.next_timer(pending.player->name) - now - (2 * kTurn)));
}

void Director::hurry_idlers() {
  for (Player& player : cast_.players()) player.life.idle_calls = 0;
  for (Pending& pending : pending_) {
    if (pending.stage == Pending::Stage::slowed)
      pending.due = std::min(pending.due, next_turn(sight_.now));
  }
}

void Director::note_work(Player& player) {
  referee_.note_work(sight_.now);
  hurry_idlers();
  player.life.effects.reset();
}

bool Director::name(Pending& pending) {
  const StepView view = view_of(pending);
  Player::Life& life = pending.player->life;
  const bool takes = view.head.operation == Operation::get_messages && view.head.visible != 0;
  if (pending.stage == Pending::Stage::sent && takes && referee_.is_churning(sight_.now)) {
    pending.due = next_turn(sight_.now + kHarmlessDelay);
    pending.stage = Pending::Stage::slowed;
    return false;
  }
  const bool is_work = !is_routine_call(view) &&
                       (takes || life.repeats.is_new(pending.call, view.can_stall, sight_.now));
  if (!referee_.is_aimless() && (is_work || is_routine_call(view)))
    pending.step = recorder_.name(view);
  if (!pending.step && pending.stage == Pending::Stage::sent) {
    const Duration delay = slowness_for(pending, view);
    if (delay >= kTurn) {
      pending.due = next_turn(sight_.now + delay);
      pending.stage = Pending::Stage::slowed;
      return false;
    }
  }
  pending.stage = Pending::Stage::named;
  life.repeats.count(pending.call);
  ++life.idle_calls;
  if (pending.step) life.wait_at = kNever;
  if (pending.step && is_work) note_work(*pending.player);
  return true;
}

bool Director::must_give_way(const Pending& pending) const {
  return pending.step && sight_.now < pending.due + kLongestOvertaking &&
         std::ranges::any_of(
             schedule_->order,
             [&](const Precedence& precedence) {
               return precedence.held == pending.step->at &&
                      std::ranges::count(passages_, precedence.until, &Passage::at) == 0;
             });
}

void Director::let_one_through() {
  // The order in which calls arrived is up to the machine, so it counts last.
  const auto rank = [](const Pending& pending) {
    return std::tie(pending.due, pending.player, pending.call.is_outside, pending.call.operation,
                    pending.call.resource, pending.call.item);
  };
  pending_.sort([&](const Pending& one, const Pending& other) { return rank(one) < rank(other); });
  for (auto pending = pending_.begin(); pending != pending_.end(); ++pending) {
    if (pending->due > sight_.now || pending->player->is_stalled()) continue;
    if (pending->stage == Pending::Stage::struck) return release(pending);
    if (pending->stage != Pending::Stage::named) {
      if (recorder_.is_in_outage(view_of(*pending))) return strike(pending, StepFault::outage);
      if (!name(*pending)) continue;
    }
    if (!pending->step) return release(pending);
    if (must_give_way(*pending)) continue;
    const auto is_its = [&](const Pending& other) {
      return other.player == pending->player && other.stage != Pending::Stage::slowed;
    };
    StepView view = view_of(*pending);
    view.heeds_sigterm = sight_.heeds_sigterm(pending->player->name);
    if (!is_routine_call(view) || !is_poll(view.head.operation)) {
      const auto last = std::find_if(
          passages_.rbegin(), passages_.rend(),
          [&](const Passage& each) { return each.call.program == pending->call.program; });
      const bool waited = last != passages_.rend() && pending->due > next_turn(last->time);
      passages_.push_back({.at = pending->step->at,
                           .call = pending->call,
                           .time = sight_.now,
                           .arrived_after = pending->arrived_after,
                           .had_company = std::ranges::count_if(pending_, is_its) > 1,
                           .followed_a_wait = waited});
    }
    return strike(pending, recorder_.strike(*pending->step, view));
  }
}

void Director::strike(Place pending, StepFault fault) {
  if (fault == StepFault::none) return release(pending);
  Player& player = *pending->player;
  pending->stage = Pending::Stage::struck;
  player.life.was_struck = true;
  referee_.note_upset(sight_.now);
  if (fault == StepFault::stall) return stall(player);
  if (fault == StepFault::sigterm) return terminate(player);
  // It dies first, so that it cannot react to its connection closing.
  if (fault == StepFault::crash_before || fault == StepFault::crash_after) crash(player);
  Disturbance disturbance{.cause = std::string(name_of(fault))};
  if (const ErrorKind* error = error_of(fault)) {
    disturbance.instead = *error;
  } else {
    disturbance.link = fault == StepFault::crash_before ? Link::drop_request : Link::drop_reply;
  }
  release(pending, std::move(disturbance));
}

void Director::release(Place pending, Disturbance disturbance) {
  cues_.push_back({.kind = Cue::Kind::release,
                   .call = std::move(pending->call),
                   .disturbance = std::move(disturbance)});
  pending_.erase(pending);
}

}  // namespace lazuli::sim
