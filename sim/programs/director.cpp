#include "sim/programs/director.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/programs/output.hpp"

namespace lazuli::sim {
namespace {

using State = Player::State;
using std::chrono::milliseconds;

/// Shorter waits come and go with a runtime's own threads.
constexpr Duration kShortestWait = milliseconds{15};
constexpr Duration kShortestRealWait = milliseconds{250};
/// A program that logs to a file has effects without end.
constexpr int kMostEffectsFollowed = 4;
constexpr std::size_t kMostSteps = 5000;
constexpr Duration kLongSleep = std::chrono::minutes{10};
constexpr Duration kLongestSleep = std::chrono::hours{25};
constexpr int kMostSleepsAwaited = 3;

}  // namespace

Director::Director(const ProgramScenario& scenario, const Lessons& lessons,
                   const Schedule& schedule, Time start)
    : scenario_(&scenario),
      schedule_(&schedule),
      is_first_run_(lessons.are_to_come),
      run_{.expect = lessons.expect, .came_to_rest = true},
      recorder_(schedule, run_),
      cast_(scenario, lessons, run_, recorder_, schedule.seed.has_value()),
      referee_(scenario, lessons, run_, start),
      jitter_(schedule.seed.value_or(0)),
      sight_{.now = start} {
  // Stories count time from the first entry.
  recorder_.record(Entry::Kind::wait, "", start, "");
}

void Director::note_state(AccountState state, Time now) {
  run_.state = std::move(state);
  is_state_stale_ = false;
  reveal_ = next_reveal(run_.state, run_.expect, now).value_or(kNever);
}

void Director::note_exit(const std::string& program, int status, const std::string& output,
                         Time now) {
  Player& player = *cast_.find(program);
  cast_.note_exit(player, status, output, now);
  // What it sent without waiting for the answer still lands, but a poll takes nothing for it.
  for (auto pending = pending_.begin(); pending != pending_.end();) {
    const auto own = pending++;
    if (own->player != &player) continue;
    const bool is_dropped = !own->call.is_outside && is_poll(own->call.operation);
    release(own, is_dropped ? Disturbance{.cause = "exit", .link = Disturbance::Link::drop_request}
                            : Disturbance{});
  }
}

void Director::crash(Player& player) {
  cues_.push_back({.kind = Cue::Kind::kill, .program = player.name});
  for (auto pending = pending_.begin(); pending != pending_.end();) {
    const auto own = pending++;
    if (own->player == &player && own->stage != Pending::Stage::struck)
      release(own, {.cause = "crash", .link = Disturbance::Link::drop_request});
  }
  cast_.note_crash(player, sight_.now);
}

void Director::terminate(Player& player) {
  cues_.push_back({.kind = Cue::Kind::terminate, .program = player.name});
  player.life.kill_at = std::min(player.life.kill_at, sight_.now + scenario_->grace);
}

Time Director::held_until(const Player& player) const {
  Time until{};
  for (const MessageRecord& message : run_.state.messages) {
    if (player.life.held.contains(std::string(message.id.text())))
      until = std::max(until, message.delivery.visible_at);
  }
  return until;
}

void Director::stall(Player& player) {
  const Time timed_out = std::max(sight_.now, held_until(player));
  player.life.resume_at = timed_out + referee_.rest();
  referee_.note_upset(player.life.resume_at);
  cast_.cover_for(player, timed_out);
  cues_.push_back({.kind = Cue::Kind::pause, .program = player.name});
}

void Director::tend(Player& player) {
  const Time now = sight_.now;
  if (player.state == State::due && player.start_at <= now) {
    cast_.note_start(player, now);
    referee_.note_chance(now);
    cues_.push_back(
        {.kind = Cue::Kind::start, .program = player.name, .launch = &player.spec->launch});
  } else if (player.life.kill_at <= now) {
    recorder_.record(Entry::Kind::exit, player.name, now, "was killed as its grace period ended");
    crash(player);
  } else if (player.life.resume_at <= now) {
    player.life.resume_at = kNever;
    // Its call is answered first, or the SDK's own timeout would ring and take its place.
    const auto stalled = std::ranges::find_if(pending_, [&](const Pending& pending) {
      return pending.player == &player && pending.stage == Pending::Stage::struck;
    });
    if (stalled != pending_.end()) release(stalled);
    cues_.push_back({.kind = Cue::Kind::resume, .program = player.name});
  }
}

// A crash before the next call would do, but for what the program does outside storage meanwhile.
void Director::watch_waits(Player& player) {
  Player::Life& life = player.life;
  if (player.state != State::running || !life.has_called || player.is_stalled()) return;
  const auto is_held_back = [&](const Pending& pending) {
    return pending.player == &player && pending.step;
  };
  if (std::ranges::any_of(pending_, is_held_back)) return;
  const Time now = sight_.now;
  if (life.effects_followed < kMostEffectsFollowed) {
    const std::uint64_t effects = sight_.effects(player.name);
    if (life.effects != effects && life.wait_at == kNever) {
      life.effects_followed += life.effects ? 1 : 0;
      life.wait_at = now + (sight_.pace == Pace::simulated ? kShortestWait : kShortestRealWait);
    }
    life.effects = effects;
  }
  if (life.wait_at > now) return;
  life.wait_at = kNever;
  const StepFault fault = recorder_.meet({.kind = Entry::Kind::wait,
                                          .head = {.client = player.name},
                                          .time = now,
                                          .heeds_sigterm = sight_.heeds_sigterm(player.name)});
  if (fault == StepFault::none) return;
  referee_.note_upset(now);
  if (fault == StepFault::sigterm) {
    terminate(player);
  } else {
    crash(player);
  }
}

void Director::finish() {
  run_.came_to_rest = !referee_.is_looping();
  if (run_.given_up.empty() && run_.came_to_rest) run_.given_up = cast_.why_no_takeover();
  if (sight_.pace == Pace::computing) {
    run_.given_up = fmt::format(
        "a program kept a processor busy for {}; if it needs longer, raise timeout in the scenario",
        format_duration(scenario_->timeout));
  }
  cues_.push_back({.kind = Cue::Kind::finish});
}

// A worker that drains its queue every few hours is not to blame for being asleep.
bool Director::awaits_sleeper() {
  const Time now = sight_.now;
  for (const Player& player : cast_.players()) {
    if (player.state != State::running || now - player.life.heard_at < kLongSleep) continue;
    const Time waking = sight_.next_timer(player.name);
    if (waking - now <= kLongestSleep && !referee_.is_weary() && !referee_.is_aimless() &&
        sleeps_awaited_++ < kMostSleepsAwaited) {
      referee_.note_chance(waking);
      return true;
    }
    if (waking == kNever || !cast_.has_work(player, now)) continue;
    recorder_.record(
        Entry::Kind::exit, player.name, now,
        fmt::format(
            "had made no call for {} when the run ended; if it sleeps that long, raise settle",
            format_duration(std::chrono::floor<std::chrono::minutes>(now - player.life.heard_at))));
  }
  return false;
}

void Director::pass_time() {
  const Time now = sight_.now;
  Time next = reveal_;
  bool any_runs = false;
  bool any_is_awaited = false;
  for (const Player& player : cast_.players()) {
    const Player::Life& life = player.life;
    const Time turn = std::min(
        {player.state == State::due ? player.start_at : kNever, life.kill_at, life.resume_at});
    next = std::min({next, turn, life.wait_at > now ? life.wait_at : kNever});
    any_runs = any_runs || player.state == State::running;
    any_is_awaited = any_is_awaited || turn != kNever;
  }
  if (!any_is_awaited) {
    const Time end = any_runs || reveal_ != kNever ? referee_.end(now, reveal_) : now;
    if (end <= now && !awaits_sleeper()) return finish();
    next = std::min(next, end <= now ? referee_.end(now, reveal_) : end);
  }
  // Days may pass before a message comes back, and each tick of a program on the way has its cost.
  if (referee_.is_weary() && reveal_ == next && next - now > std::chrono::hours{1})
    return cues_.push_back({.kind = Cue::Kind::leap, .time = next - Seconds{1}});
  for (const Pending& pending : pending_) {
    if (pending.player->is_stalled()) continue;
    next = std::min(next, pending.due > now ? pending.due : pending.due + kLongestOvertaking);
  }
  cues_.push_back({.kind = Cue::Kind::wait, .time = next});
}

std::vector<Cue> Director::next(const Sight& sight) {
  sight_ = sight;
  referee_.set_pace(sight.pace);
  if (reveal_ <= sight.now) {
    reveal_ = next_reveal(run_.state, run_.expect, sight.now).value_or(kNever);
    cast_.note_change();
    referee_.note_chance(sight.now);
    hurry_idlers();
  }
  if (passages_.size() > kMostSteps || run_.history.size() > Recorder::kLongestHistory)
    run_.given_up = "the programs never came to rest";
  if (referee_.is_looping() || !run_.given_up.empty()) finish();
  cast_.call_back(sight.now);
  // One thing at a time, since each may stir the programs.
  for (Player& player : cast_.players()) {
    if (cues_.empty()) tend(player);
  }
  if (cues_.empty()) let_one_through();
  for (Player& player : cast_.players()) {
    if (cues_.empty()) watch_waits(player);
  }
  if (cues_.empty()) pass_time();
  return std::exchange(cues_, {});
}

Run Director::take_run(const std::string& output) {
  run_.ended_at = sight_.now;
  if (is_first_run_) {
    cast_.require_a_caller(output);
    const bool is_unfinished =
        reveal_ != kNever && run_.came_to_rest && run_.given_up.empty() && !referee_.is_aimless();
    for (const Player& player : cast_.players()) {
      if (!is_unfinished || held_until(player) <= sight_.now) continue;
      throw InputError(fmt::format(
          "{} has hung: it has held a message for {}. If it needs longer, raise settle in the "
          "scenario. {}",
          player.name,
          format_duration(std::chrono::floor<Seconds>(sight_.now - referee_.silent_since())),
          ending_of(output)));
    }
  }
  find_races(passages_, run_);
  return std::move(run_);
}

Lessons Director::lessons() {
  Lessons lessons{.are_to_come = false, .longest_pause = referee_.longest_pause()};
  for (const Player& player : cast_.players()) {
    Role& role = lessons.roles[player.name] = player.role;
    role.is_a_service =
        role.has_stopped && !scenario_->keeps_running && player.state == State::running;
  }
  return lessons;
}

}  // namespace lazuli::sim
