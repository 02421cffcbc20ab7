#include "sim/programs/referee.hpp"

#include <algorithm>

#include "sim/chaos/checker.hpp"
#include "sim/chaos/tracer.hpp"

namespace lazuli::sim {
namespace {

using std::chrono::hours;
using std::chrono::minutes;

/// Longer than the Functions host's longest poll, and than any SDK's longest wait for a retry.
constexpr Duration kRest = Seconds{90};
constexpr Duration kRealRest = Seconds{20};
constexpr Duration kPatience = hours{1};
/// For a program whose own ticking makes an hour costly.
constexpr Duration kLeastPatience = minutes{15};
/// In the first run, for a job whose message is being renewed.
constexpr Duration kLongestJob = hours{12};
constexpr std::int64_t kMostEffort = 5000;
constexpr std::int64_t kMostEffortAtFirst = 100'000;
/// Longer than any lease that a dead program can leave.
constexpr Duration kRecovery = minutes{2};
constexpr std::int64_t kDeliveriesInCalm = 3;
constexpr std::int64_t kMostAimlessSteps = 100;

}  // namespace

Referee::Referee(const ProgramScenario& scenario, const Lessons& lessons, Run& run, Time start)
    : scenario_(&scenario),
      lessons_(&lessons),
      run_(&run),
      job_texts_(run.expect.jobs),
      silent_since_(start),
      upset_at_(start) {
  for (const auto& [output, job] : run.expect.outputs) job_texts_.push_back(output);
}

void Referee::note_work(Time now) {
  ++aimless_steps_;
  longest_pause_ = std::max(longest_pause_, now - silent_since_);
  note_chance(now);
}

void Referee::note_upset(Time time) {
  upset_at_ = std::max(upset_at_, time);
  aimless_steps_ = 0;
  for (auto& [message, deliveries] : deliveries_) deliveries.in_calm = 0;
  note_chance(time);
}

void Referee::note_chance(Time now) {
  if (is_aimless()) return;
  silent_since_ = std::max(silent_since_, now);
  effort_ = 0;
}

bool Referee::is_aimless() const { return aimless_steps_ > kMostAimlessSteps; }

bool Referee::note_call(const Entry& call) {
  const bool is_request = call.kind == Entry::Kind::request;
  if (!is_request && info(call.operation).effect != Effect::writes) return false;
  if (call.operation == Operation::update_message) renewed_at_ = call.time;
  bool is_progress = call.operation == Operation::delete_message;
  for (const Subject& subject : call.subjects) {
    const bool is_message = is_about_messages(call);
    const bool holds_job = !names_within(subject.text, job_texts_).empty() ||
                           (!is_message && !names_within(subject.name, job_texts_).empty()) ||
                           !names_within(head_of(subject.content), job_texts_).empty();
    const bool is_delivery = call.operation == Operation::get_messages;
    if (is_delivery) note_delivery(call, subject, holds_job);
    const std::string& thing = is_message ? subject.text : subject.name;
    const bool is_new =
        holds_job && call.operation != Operation::update_message &&
        (deeds_.emplace(call.operation, call.resource, thing).second || is_delivery);
    is_progress = is_progress || is_delivery || is_new;
    if (!is_new) continue;
    aimless_steps_ = 0;
    note_work(call.time);
  }
  return is_progress;
}

void Referee::note_delivery(const Entry& call, const Subject& message, bool holds_job) {
  // A job that is put again as a new message goes round as well.
  Deliveries& deliveries = deliveries_[{call.resource, holds_job ? message.text : message.name}];
  const std::int64_t limit = run_->expect.looping_after;
  const auto owed = std::max<std::int64_t>(std::ranges::count(run_->expect.jobs, message.text), 1);
  const bool is_often = ++deliveries.count >= 2 * limit * owed || message.dequeue_count >= limit;
  if (is_often && call.time - deliveries.last < Seconds{1})
    churning_until_ = call.time + Seconds{1};
  deliveries.last = call.time;
  if (call.time >= upset_at_ + (pace_ == Pace::real ? std::min(kRecovery, patience()) : kRecovery))
    ++deliveries.in_calm;
  is_looping_ = is_looping_ || (is_often && deliveries.in_calm >= kDeliveriesInCalm * owed);
}

Duration Referee::rest() const {
  const Duration pause =
      2 * std::max(lessons_->longest_pause, lessons_->are_to_come ? longest_pause_ : Duration{});
  if (pace_ == Pace::real) return std::max(scenario_->settle.value_or(kRealRest), pause);
  return std::max({kRest, pause, scenario_->settle.value_or(kRest)});
}

bool Referee::is_weary() const {
  return pace_ == Pace::simulated &&
         effort_ > (lessons_->are_to_come ? kMostEffortAtFirst : kMostEffort);
}

Duration Referee::patience() const {
  if (pace_ != Pace::simulated) return std::max(rest(), scenario_->timeout);
  return std::max(rest(), is_weary() ? kLeastPatience : kPatience);
}

bool Referee::would_blame(Time now) {
  if (blame_.second != run_->history.size()) {
    run_->ended_at = now;
    blame_ = {!failure_in(*run_).empty() || !doubt_in(*run_).empty(), run_->history.size()};
  }
  return blame_.first;
}

Time Referee::end(Time now, Time reveal) {
  if (now < silent_since_ + rest()) return silent_since_ + rest();
  const bool is_renewed = reveal != kNever && renewed_at_ > silent_since_;
  if (reveal != kNever && !is_renewed && !is_aimless()) return reveal + rest();
  if (is_renewed && lessons_->are_to_come && pace_ == Pace::simulated && !is_weary())
    return silent_since_ + std::max(kLongestJob, rest());
  // What the user's check will say is not known yet.
  const bool may_blame =
      is_renewed || scenario_->check || pace_ == Pace::computing || would_blame(now);
  return silent_since_ + (may_blame ? patience() : rest());
}

}  // namespace lazuli::sim
