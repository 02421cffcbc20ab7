#include "sim/programs/supervisor.hpp"

#include <fmt/core.h>

#include <thread>

#include "lazuli/search.hpp"
#include "sim/programs/output.hpp"
#include "sim/programs/runtimes.hpp"

namespace lazuli::sim {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// A schedule's deadline in real time, as a multiple of the scenario's `timeout`.
constexpr int kTimeoutsPerSchedule = 5;
constexpr int kTimeoutsOnRealTime = 30;
constexpr Duration kLeastDeadline = std::chrono::minutes{5};
/// Each run sees the minute turn at the same point, and soon enough to show what depends on it.
constexpr Seconds kStartInMinute{55};

}  // namespace

Supervisor::Supervisor(const ProgramScenario& scenario, const Lessons& lessons,
                       const Schedule& schedule, std::function<bool()> interrupted,
                       std::shared_ptr<Venue> venue, bool may_copy)
    : scenario_(&scenario),
      minds_strangers_(lessons.are_to_come && !lessons.has_stranger),
      interrupted_(std::move(interrupted)),
      names_(Cast::names_in(scenario)),
      venue_(std::move(venue)),
      is_first_run_(lessons.are_to_come),
      may_copy_(may_copy),
      places_to_pause_(lessons.places_to_pause),
      world_(
          {.profile = scenario.profile,
           .programs = names_,
           .addresses = venue_->addresses(),
           .seed = schedule.seed.value_or(0),
           .start_in_minute = lessons.has_stranger ? std::nullopt : std::optional(kStartInMinute),
           .check_in = [this] { check_in(); }}),
      services_(scenario, world_, names_),
      director_(scenario, lessons, schedule, world_.now()) {}

void Supervisor::check_in() const {
  if (interrupted_()) throw Interrupted{};
  const int timeouts = world_.why_real_time().empty() ? kTimeoutsPerSchedule : kTimeoutsOnRealTime;
  if (Clock::now() - began_ > std::max(kLeastDeadline, timeouts * scenario_->timeout))
    throw Overdue{};
}

Launch Supervisor::equip(Launch launch, const std::string& program) const {
  const std::string connection = world_.connection_string(program);
  const std::string run_folder = venue_->run_folder();
  launch.environment =
      environment_for(scenario_->environment, {.connection_string = connection,
                                               .run_folder = run_folder,
                                               .services = services_.urls_for(program)});
  // Runs that draw the same random names must not meet in one folder.
  launch.environment.insert({{"AZURE_STORAGE_CONNECTION_STRING", connection},
                             {"AzureWebJobsStorage", connection},
                             {"LAZULI_RUN_DIR", run_folder},
                             {"TMPDIR", venue_->temporary_folder()}});
  hasten_start(launch.environment);
  launch.scratch = venue_->folder();
  return launch;
}

Supervisor::Ending Supervisor::run_aside(const Launch& command, const std::string& what) {
  Child child(equip(command, ""));
  for (const auto deadline = Clock::now() + scenario_->timeout; Clock::now() < deadline;
       std::this_thread::sleep_for(std::chrono::milliseconds{2})) {
    if (interrupted_()) throw Interrupted{};
    const std::optional<int> status = child.poll();
    if (status == 126 || status == 127)
      throw InputError(what + " cannot be run. " + ending_of(child.output()));
    if (status) return {.status = *status, .output = child.output()};
  }
  throw InputError(what + " has hung. " + ending_of(child.output()));
}

void Supervisor::set_up() {
  scenario_->prepare(world_.account());
  services_.start_mocks([this](Launch launch) { return equip(std::move(launch), ""); },
                        [this] { check_in(); });
  if (!scenario_->set_up) return;
  const Ending ending = run_aside(*scenario_->set_up, "the set-up command");
  if (ending.status != 0) {
    throw InputError(fmt::format("the set-up command exits with status {}. {}", ending.status,
                                 ending_of(ending.output)));
  }
}

// Not every write passes through a function that the preloaded library can stand in for.
std::uint64_t Supervisor::effects_of(const std::string& program) const {
  std::uint64_t effects = world_.find(program)->effects();
  std::error_code gone;
  for (fs::recursive_directory_iterator file(venue_->run_folder(), gone), end; file != end;
       file.increment(gone)) {
    effects += fs::hash_value(file->path()) * (file->file_size(gone) + 2);
  }
  return effects;
}

Pausing Supervisor::pausing_for(const Launch& launch) {
  const auto known = places_to_pause_.find(launch.command);
  if (!may_copy_ || known == places_to_pause_.end() || known->second == 0) return {};
  // A new start could find what was left, and a copy is past looking.
  if (world_.has_left_traces() || !venue_->is_bare()) return {};
  return {.at_import = known->second, .shelf = &venue_->shelf()};
}

void Supervisor::begin(const std::string& program, const Launch& launch) {
  has_begun_ = true;
  world_.start(program, equip(launch, program), pausing_for(launch));
  if (!is_first_run_) return;
  world_.let_settle();
  places_to_pause_.emplace(launch.command, world_.find(program)->last_clear_import());
}

// Such a call meets no fault, so a pass would say nothing about the code that made it.
void Supervisor::require_known_caller(const CallRecord& call) const {
  const auto has_mock = [](const ServiceSpec& service) { return service.command.has_value(); };
  if (!world_.has_stranger() || std::ranges::count(names_, call.caller) != 0 ||
      std::ranges::any_of(scenario_->services, has_mock))
    return;
  throw InputError(fmt::format(
      "a call of {} on {} was signed with no program's key. A program that cannot follow the clock "
      "is "
      "known only by its key, so it has to use the connection string in its own environment.",
      info(call.operation).name, printable(call.resource, 100)));
}

void Supervisor::report_to_director() {
  std::vector<HeldCall> arrivals = world_.settle();
  if (minds_strangers_ && world_.has_stranger()) throw FoundStranger{};
  for (CallRecord& call : world_.take_records()) {
    if (has_begun_) require_known_caller(call);
    Entry entry;
    static_cast<CallRecord&>(entry) = std::move(call);
    director_.note_call(std::move(entry));
  }
  for (Entry& request : services_.take_records()) director_.note_call(std::move(request));
  if (director_.wants_state()) director_.note_state(world_.account().snapshot(), world_.now());
  for (HeldCall& call : arrivals) director_.note_arrival(std::move(call), world_.now());
  for (const std::string& name : names_) {
    TimedProgram* program = world_.find(name);
    if (const auto status = program == nullptr ? std::nullopt : program->exit_status()) {
      director_.note_exit(name, *status, program->output(), world_.now());
      end(name);
    }
  }
}

void Supervisor::end(const std::string& program) {
  const TimedProgram* running = world_.find(program);
  if (running != nullptr && program == scenario_->programs.back().name)
    last_output_ = running->output();
  world_.end(program);
}

bool Supervisor::follow(Cue& cue) {
  using enum Cue::Kind;
  if (cue.kind == start) begin(cue.program, *cue.launch);
  if (cue.kind == kill) end(cue.program);
  if (cue.kind == terminate) world_.terminate(cue.program);
  if (cue.kind == pause || cue.kind == resume) world_.pause(cue.program, cue.kind == pause);
  if (cue.call) world_.release(*cue.call, std::move(cue.disturbance));
  if (cue.kind == wait) world_.pass_time(cue.time);
  if (cue.kind == leap) world_.leap_to(cue.time);
  return cue.kind != finish;
}

void Supervisor::supervise() {
  Sight sight{
      .next_timer = [this](const std::string& name) { return world_.find(name)->next_timer(); },
      .effects = [this](const std::string& name) { return effects_of(name); },
      .heeds_sigterm =
          [this](const std::string& name) { return world_.find(name)->heeds_sigterm(); }};
  for (bool goes_on = true; goes_on;) {
    report_to_director();
    if (world_.ring_timer()) {
      director_.note_timer();
      continue;
    }
    sight.now = world_.now();
    sight.pace = world_.is_computing()      ? Pace::computing
                 : world_.is_on_real_time() ? Pace::real
                                            : Pace::simulated;
    for (Cue& cue : director_.next(sight)) goes_on = follow(cue) && goes_on;
  }
}

Lessons Supervisor::lessons() {
  Lessons lessons = director_.lessons();
  lessons.places_to_pause = places_to_pause_;
  return lessons;
}

Run Supervisor::run() {
  try {
    set_up();
    supervise();
  } catch (const Overdue&) {
    return {.given_up =
                "it passed its deadline in real time; if it needs longer, raise timeout in "
                "the scenario",
            .real_time = world_.why_real_time()};
  }
  for (const std::string& name : names_) end(name);
  director_.note_state(world_.account().snapshot(), world_.now());
  Run run = director_.take_run(last_output_);
  run.real_time = world_.why_real_time();
  if (!scenario_->check) return run;
  const Ending ending = run_aside(*scenario_->check, "the check");
  if (ending.status != 0) {
    run.broken_check =
        fmt::format("the check exited with status {}: {}", ending.status, gist_of(ending.output));
  }
  return run;
}

}  // namespace lazuli::sim
