#include "sim/chaos/recorder.hpp"

#include <algorithm>

namespace lazuli::sim {
namespace {

constexpr std::uint64_t kFaultStream = 500;
constexpr std::string_view kEmptyPoll = "EmptyPoll";

// An outage outlasts the default retries of each official SDK, of which Python's are the longest at
// a minute and a half. A program that never gives up must get through in the end.
constexpr Duration kLongestOutage = std::chrono::minutes{5};
constexpr int kMostTriesInAnOutage = 40;

std::string_view name_of_call(const StepView& step) {
  return step.kind == Entry::Kind::request ? "Call" : info(step.head.operation).name;
}

bool is_call(const StepView& step) {
  return step.kind == Entry::Kind::call || step.kind == Entry::Kind::request;
}

std::vector<StepFault> faults_for(const StepView& step, std::string_view action) {
  using enum StepFault;
  if (step.kind == Entry::Kind::signal)
    return {crash_before, crash_after, lost_signal, late_signal, repeated_signal};
  if (step.kind == Entry::Kind::wait) return {crash_waiting, sigterm};
  // After an empty poll everything is as it was before.
  if (action == kEmptyPoll) return {crash_before, error, lost_reply, outage, refused, sigterm};
  std::vector faults{crash_before, crash_after};
  if (is_call(step)) faults.insert(faults.end(), {error, lost_reply, outage, refused, sigterm});
  if (step.can_stall) faults.push_back(stall);
  if (step.owns_wait) faults.push_back(crash_waiting);
  return faults;
}

}  // namespace

bool is_routine(Operation operation, bool finds_messages) {
  using enum Operation;
  if (operation == get_messages) return !finds_messages;
  constexpr std::array kLooks{peek_messages,   get_queue_metadata, create_queue,
                              list_queues,     create_container,   get_container_properties,
                              list_containers, list_blobs,         create_table,
                              get_table,       query_tables};
  return std::ranges::count(kLooks, operation) != 0;
}

std::optional<Time> next_reveal(const AccountState& state, const Expectations& expect, Time after) {
  std::optional<Time> first;
  for (const MessageRecord& message : state.messages) {
    const Time visible_at = message.delivery.visible_at;
    if (visible_at <= after || visible_at >= std::min(message.expires_at, first.value_or(kNever)))
      continue;
    if (!expect.is_final(std::ranges::find(state.queues, message.queue, &QueueRecord::key)->name))
      first = visible_at;
  }
  return first;
}

Recorder::Recorder(const Schedule& schedule, Run& run)
    : schedule_(&schedule),
      run_(&run),
      random_(schedule.seed.value_or(0), kFaultStream),
      fault_chance_(random_.between(0.02, 0.15)) {}

std::string_view Recorder::action_of(const StepView& step) {
  if (step.kind == Entry::Kind::wait) return "Wait";
  const CallHead& head = step.head;
  auto routines = routines_.find(head.client);
  if (routines == routines_.end()) routines = routines_.try_emplace(std::string(head.client)).first;
  if (step.kind == Entry::Kind::call && is_routine(head.operation, head.visible != 0)) {
    if (!routines->second.insert({head.operation, std::string(head.resource)}).second) return {};
    return is_poll(head.operation) && head.visible == 0 ? kEmptyPoll : info(head.operation).name;
  }
  routines->second.clear();
  if (is_call(step)) return name_of_call(step);
  if (step.kind == Entry::Kind::signal) return "Signal";
  return step.kind == Entry::Kind::accepted ? "Accept" : "Outcome";
}

StepFault Recorder::choose(const Opening& opening) {
  if (schedule_->random) {
    if (run_->fired.size() == kMostRandomFaults || random_.fraction() >= fault_chance_)
      return StepFault::none;
    return opening.faults[random_.next() % opening.faults.size()];
  }
  const auto planned = std::ranges::find(schedule_->faults, opening.at, &Fault::at);
  const bool fits =
      planned != schedule_->faults.end() && std::ranges::count(opening.faults, planned->kind) != 0;
  return fits ? planned->kind : StepFault::none;
}

StepFault Recorder::meet(const StepView& step) {
  if (is_in_outage(step)) return StepFault::outage;
  std::optional<Opening> opening = name(step);
  return opening ? strike(*std::move(opening), step) : StepFault::none;
}

bool Recorder::is_in_outage(const StepView& step) {
  return is_call(step) && std::ranges::any_of(outages_, [&](Outage& outage) {
           return outage.process == step.head.client && outage.action == name_of_call(step) &&
                  outage.resource == step.head.resource && step.time < outage.ends_at &&
                  --outage.tries_left > 0;
         });
}

std::optional<Opening> Recorder::name(const StepView& step) {
  const std::string_view action = action_of(step);
  if (action.empty()) return std::nullopt;
  Opening opening{.at = {.process = std::string(step.head.client),
                         .action = std::string(action),
                         .resource = std::string(step.head.resource)},
                  .faults = faults_for(step, action)};
  opening.at.ordinal = ++ordinals_[{opening.at.process, action, opening.at.resource}];
  return opening;
}

StepFault Recorder::strike(Opening opening, const StepView& step) {
  const StepFault fault = choose(opening);
  if (fault == StepFault::none) {
    if (!step.heeds_sigterm) std::erase(opening.faults, StepFault::sigterm);
    if (!schedule_->random && run_->fired.size() == schedule_->faults.size())
      run_->openings.push_back(std::move(opening));
    return fault;
  }
  if (fault == StepFault::outage) {
    outages_.push_back({.process = opening.at.process,
                        .action = name_of_call(step),
                        .resource = opening.at.resource,
                        .ends_at = step.time + kLongestOutage,
                        .tries_left = kMostTriesInAnOutage});
  }
  if (fault == StepFault::outage || fault == StepFault::refused)
    may_fail_.insert(opening.at.process);
  Entry& entry = record(Entry::Kind::fault, step.head.client, step.time, opening.at.action);
  entry.fault = fault;
  entry.operation = step.head.operation;
  entry.resource = step.head.resource;
  if (!step.head.item.empty()) {
    const bool is_mark = !is_call(step);
    entry.subjects.push_back(
        {.name = std::string(step.head.item), .text = std::string(is_mark ? step.head.item : "")});
  }
  run_->fired.push_back({.kind = fault, .at = std::move(opening.at)});
  return fault;
}

bool Recorder::record(CallRecord call) {
  const bool gets = call.operation == Operation::get_messages;
  // A get that is refused is worth telling once, as it may be why nothing happens.
  const bool is_news =
      gets && !call.error.empty() && ++deliveries_[{call.resource, "\n" + call.error}] == 1;
  if (is_routine(call.operation, !call.subjects.empty()) && !is_news) return false;
  const std::int64_t limit = run_->expect.looping_after;
  for (const Subject& message : call.subjects) {
    if (!gets) break;
    // The process has given up on its call, and the message must not be worn out as well.
    if (message.dequeue_count > 1) end_outages_of(call.caller);
    const auto owed =
        std::max<std::int64_t>(std::ranges::count(run_->expect.jobs, message.text), 1);
    looping_ = looping_ || message.dequeue_count >= limit ||
               ++deliveries_[{call.resource, message.text}] >= 2 * limit * owed;
  }
  static_cast<CallRecord&>(run_->history.emplace_back()) = std::move(call);
  return true;
}

void Recorder::add_detail(const CallRecord& call) {
  if (call.subjects.empty() ||
      (call.detail.empty() && info(call.operation).service() != Service::table))
    return;
  const auto last = std::find_if(run_->history.rbegin(), run_->history.rend(),
                                 [&](const Entry& entry) { return entry.caller == call.caller; });
  if (last == run_->history.rend() || last->kind != Entry::Kind::fault ||
      last->operation != call.operation || !last->detail.empty())
    return;
  last->detail = call.detail;
  if (last->subjects.size() == 1) last->subjects.front().name = call.subjects.front().name;
}

void Recorder::end_outages_of(std::string_view process) {
  std::erase_if(outages_, [&](const Outage& outage) { return outage.process == process; });
}

void Recorder::record_failure(std::string_view process, Time time, std::string cause) {
  end_outages_of(process);
  const bool was_sent = may_fail_.erase(std::string(process)) != 0;
  record(was_sent ? Entry::Kind::exit : Entry::Kind::failure, process, time,
         "ended with an error: " + std::move(cause));
}

Entry& Recorder::record(Entry::Kind kind, std::string_view process, Time time, std::string note) {
  Entry& entry = run_->history.emplace_back();
  entry.kind = kind;
  entry.caller = process;
  entry.time = time;
  entry.note = std::move(note);
  return entry;
}

}  // namespace lazuli::sim
