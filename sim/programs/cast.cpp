#include "sim/programs/cast.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lazuli/search.hpp"
#include "sim/programs/output.hpp"

namespace lazuli::sim {
namespace {

using State = Player::State;

constexpr std::string_view kSpare = "-spare";
constexpr std::string_view kNotRestarted =
    ". It stays when it has none, so it was taken for a service and not restarted; if yours is, "
    "set "
    "keeps_running = false under [expect]";
constexpr Duration kRestartDelay = Seconds{1};
/// Each waits four times as long as the last, so together they outlast any lease.
constexpr int kMostFruitlessFailures = 5;

// Restarts at the same time can be copies of one.
Time restart_time(Time now, Duration delay = kRestartDelay) {
  return std::chrono::round<Seconds>(now + delay);
}

bool shares_any(const std::set<std::string>& one, const std::set<std::string>& other) {
  return std::ranges::any_of(one, [&](const std::string& name) { return other.contains(name); });
}

}  // namespace

std::vector<std::string> Cast::names_in(const ProgramScenario& scenario) {
  std::vector<std::string> names;
  for (const ProgramSpec& spec : scenario.programs)
    names.insert(names.end(), {spec.name, spec.name + std::string(kSpare)});
  return names;
}

Cast::Cast(const ProgramScenario& scenario, const Lessons& lessons, Run& run, Recorder& recorder,
           bool all_join_in)
    : scenario_(&scenario), is_first_run_(lessons.are_to_come), run_(&run), recorder_(&recorder) {
  for (const ProgramSpec& spec : scenario.programs) {
    const Role role = lessons.roles.contains(spec.name) ? lessons.roles.at(spec.name) : Role{};
    players_.push_back({.spec = &spec, .name = spec.name, .role = role});
    players_.push_back({.spec = &spec,
                        .name = spec.name + std::string(kSpare),
                        .state = all_join_in && scenario.has_spare && !role.queues.empty()
                                     ? State::due
                                     : State::in_reserve,
                        .role = role});
  }
}

Player* Cast::find(const std::string& name) {
  const auto found = std::ranges::find(players_, name, &Player::name);
  return found == players_.end() ? nullptr : &*found;
}

void Cast::note_call(Player& player, const Entry& call) {
  if (call.kind != Entry::Kind::call) return;
  const Operation operation = call.operation;
  if (is_poll(operation)) player.role.queues.insert(call.resource);
  if (operation == Operation::get_messages) {
    run_->expect.polled.insert(call.resource);
    player.life.last_poll_found_work = !call.subjects.empty();
  }
  if (call.subjects.empty()) return;
  if (operation == Operation::delete_message) player.life.held.erase(call.subjects.front().name);
  if (!call.error.empty() || info(operation).effect != Effect::writes) return;
  if (operation == Operation::get_messages) {
    for (const Subject& message : call.subjects) player.life.held.insert(message.name);
  } else {
    player.role.writes = true;
  }
  if (operation == Operation::lease_blob) player.life.has_lease = call.detail != "release";
  if (operation == Operation::put_message || operation == Operation::get_messages ||
      operation == Operation::delete_message)
    note_change();
}

void Cast::note_start(Player& player, Time now) {
  if (std::exchange(player.has_exited_by_itself, false)) ++run_->restarts[player.spec->name];
  player.state = State::running;
  player.started_at_change = changes_;
  player.life.repeats.forget(now);
  player.life.heard_at = now;
}

void Cast::note_crash(Player& player, Time now) {
  player.state = State::due;
  player.start_at = restart_time(now);
  player.life = {};
}

bool Cast::has_work(const Player& player, Time now) const {
  const AccountState& state = run_->state;
  return std::ranges::any_of(state.messages, [&](const MessageRecord& message) {
    const std::string& queue =
        std::ranges::find(state.queues, message.queue, &QueueRecord::key)->name;
    if (message.delivery.visible_at > now || run_->expect.is_final(queue)) return false;
    // One that only looks at a queue's length may be a worker too. A producer has done its job.
    const Role& role = player.role;
    return role.queues.empty() ? role.calls && !role.writes : role.queues.contains(queue);
  });
}

void Cast::note_failure(Player& player, int status, const std::string& output, Time now) {
  player.fruitless_failures =
      player.started_at_change == changes_ ? player.fruitless_failures + 1 : 0;
  const bool keeps_failing = player.fruitless_failures >= kMostFruitlessFailures;
  // One that ends with an error whenever it has been idle for a while is none the worse for it.
  const bool is_idle = keeps_failing && player.life.has_called && changes_ != 0 &&
                       !player.role.queues.empty() && !has_work(player, now);
  const bool is_hopeless = keeps_failing && !is_idle;
  if (is_first_run_ && (!player.has_ever_called || is_hopeless)) {
    throw InputError(fmt::format("{} exits with status {} {}. {}", player.name, status,
                                 player.role.writes ? "again and again" : "before it does any work",
                                 ending_of(output)));
  }
  recorder_->record_failure(player.name, now,
                            fmt::format("status {}, {}", status, gist_of(output)));
  player.state = is_hopeless ? State::abandoned : is_idle ? State::finished : State::due;
  if (is_idle) player.fruitless_failures = 0;
  player.start_at =
      restart_time(now, kRestartDelay * (1 << (2 * std::max(player.fruitless_failures - 1, 0))));
}

void Cast::note_exit(Player& player, int status, const std::string& output, Time now) {
  if (player.life.kill_at != kNever) {
    recorder_->record(Entry::Kind::exit, player.name, now, "stopped");
    note_crash(player, now);
    return;
  }
  player.has_exited_by_itself = true;
  player.last_words = gist_of(output);
  if (status != 0) {
    note_failure(player, status, output, now);
  } else {
    const bool is_final =
        player.spec->once || scenario_->keeps_running.value_or(player.role.is_a_service);
    player.state = is_final ? State::abandoned : State::finished;
    recorder_->end_outages_of(player.name);
    if ((player.life.last_poll_found_work || player.life.was_struck) && has_work(player, now)) {
      player.role.has_stopped = true;
      std::string note = "exited with status 0 while work was waiting for it";
      if (player.role.is_a_service) note += kNotRestarted;
      recorder_->record(Entry::Kind::stop, player.name, now, std::move(note));
    } else if (is_final && !player.spec->once) {
      recorder_->record(Entry::Kind::exit, player.name, now,
                        "exited with status 0, and was not restarted");
    }
    // It gave up for a reason that will have passed.
    if (player.life.was_struck) note_change();
  }
  player.life = {};
}

void Cast::call_back(Time now) {
  for (Player& player : players_) {
    // A job that is started for each message exits on an empty queue too. A service does not.
    const bool is_on_trial = is_first_run_ && player.role.has_stopped && !scenario_->keeps_running;
    if (player.state != State::finished || player.started_at_change == changes_ ||
        !(is_on_trial || has_work(player, now)))
      continue;
    player.state = State::due;
    player.start_at = restart_time(now);
  }
}

void Cast::cover_for(const Player& stalled, Time time) {
  const auto takes_over = [&](const Player& other) {
    return other.state != State::in_reserve && other.state != State::abandoned &&
           !other.is_stalled() && shares_any(other.role.queues, stalled.role.queues);
  };
  Player* spare = find(stalled.name + std::string(kSpare));
  if (!scenario_->has_spare || spare == nullptr || spare->state != State::in_reserve ||
      std::ranges::any_of(players_, takes_over))
    return;
  spare->state = State::due;
  spare->start_at = time;
}

std::string Cast::why_no_takeover() const {
  for (const Player& player : players_) {
    if (player.name == player.spec->name || player.state == State::in_reserve ||
        player.has_ever_called)
      continue;
    return fmt::format(
        "a second copy of {} was started to take over, and never called storage{}; if only one may "
        "work at a time, set spare = false at the top of the scenario",
        player.spec->name,
        player.last_words.empty() ? "" : " (" + printable(player.last_words, 200) + ")");
  }
  return {};
}

void Cast::require_a_caller(const std::string& output) const {
  if (std::ranges::any_of(players_, [](const Player& player) { return player.role.calls; })) return;
  const Player& last = players_.at(players_.size() - 2);
  throw InputError(fmt::format(
      "{} {} to the account in AZURE_STORAGE_CONNECTION_STRING. {}{}", last.name,
      last.state == State::running ? "has hung: it makes no call" : "exits without a call",
      last.state == State::running ? "" : "Whatever it leaves in the background ends with it. ",
      ending_of(output)));
}

}  // namespace lazuli::sim
