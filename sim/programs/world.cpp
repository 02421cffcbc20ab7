#include "sim/programs/world.hpp"

#include <algorithm>
#include <thread>

#include "base/os/address.hpp"
#include "base/text/text.hpp"
#include "emulator/account/gate.hpp"
#include "lazuli/random.hpp"

namespace lazuli::sim {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

/// 127.1.0.1. Each program calls from an address of its own.
constexpr std::uint32_t kFirstAddress = 0x7F01'0001;

/// Programs that do not come to rest within either of these may never.
constexpr Seconds kMostProcessorTime{10};
constexpr Seconds kMostRealTime{60};
/// On real time, the longest wait for rest, and between two looks at the programs.
constexpr milliseconds kRealStep{10};
/// A program that nothing will wake gets so much real time to stir, before so long a leap.
constexpr milliseconds kLastChance{500};
constexpr Duration kLongLeap = std::chrono::minutes{5};

EmulatorOptions emulator_options(const WorldOptions& options) {
  // Some clients, Celery's among them, take an account in the path only under this name.
  AccountSetup account{.name = std::string(kDevelopmentAccount),
                       .keys = {options.addresses->key_of("")}};
  for (const std::string& name : options.programs)
    account.keys.push_back(options.addresses->key_of(name));
  return {.profile = options.profile, .seed = options.seed, .accounts = {account}};
}

ServerOptions server_options(Addresses& addresses) {
  ServerOptions options;
  for (const AddressOptions& row : kAddressOptions)
    options.*row.port = addresses.port_of(std::string(info(row.service).title));
  return options;
}

}  // namespace

World::World(WorldOptions options)
    : options_(std::move(options)),
      emulator_(emulator_options(options_)),
      account_(&emulator_.account()),
      server_(emulator_, server_options(*options_.addresses)) {
  account_->freeze();
  account_->let_clock_govern_sas();
  now_ = std::chrono::ceil<Seconds>(account_->now());
  if (options_.start_in_minute)
    now_ = std::chrono::ceil<std::chrono::minutes>(now_ - *options_.start_in_minute) +
           *options_.start_in_minute;
  account_->advance(now_ - account_->now());
  gate_of(*account_)->set_observer(this);
}

World::~World() { gate_of(*account_)->set_observer(nullptr); }

std::string World::connection_string(const std::string& program) const {
  const auto& names = options_.programs;
  const auto place = std::ranges::find(names, program);
  return server_.connection_string(
      *account_, place == names.end() ? 0 : static_cast<std::size_t>(place - names.begin()) + 1);
}

void World::start(const std::string& name, Launch launch, Pausing pausing) {
  for (const char* variable : {"AZURE_STORAGE_CONNECTION_STRING", "AzureWebJobsStorage"})
    launch.environment.try_emplace(variable, connection_string(name));
  const auto place = std::ranges::find(options_.programs, name) - options_.programs.begin();
  Random seeds(options_.seed, (static_cast<std::uint64_t>(place) << 32) + ++lives_[name]);
  std::map<std::uint16_t, std::uint16_t> moved_ports;
  for (const auto& [other, program] : programs_) moved_ports.merge(program->moved_ports());
  programs_[name] = std::make_unique<TimedProgram>(
      Birth{.launch = std::move(launch), .now = now_, .seed = seeds.next()},
      TimedProgram::Ports{.address = kFirstAddress + static_cast<std::uint32_t>(place),
                          .own = options_.addresses->ports(),
                          .moved = moved_ports},
      pausing);
  was_stirred_ = true;
}

TimedProgram* World::find(const std::string& name) const {
  const auto found = programs_.find(name);
  return found == programs_.end() ? nullptr : found->second.get();
}

bool World::has_left_traces() const {
  return ended_with_traces_ || std::ranges::any_of(programs_, [](const auto& entry) {
           return entry.second->has_left_traces();
         });
}

void World::end(const std::string& name) {
  ended_with_traces_ = has_left_traces();
  programs_.erase(name);
  paused_.erase(name);
  was_stirred_ = true;
}

void World::terminate(const std::string& name) {
  programs_.at(name)->terminate();
  was_stirred_ = true;
}

void World::pause(const std::string& name, bool paused) {
  if (paused) {
    paused_.insert(name);
  } else {
    paused_.erase(name);
  }
}

void World::adopt_server(std::function<bool()> catch_up) { other_server_ = std::move(catch_up); }

std::string_view World::client_at(std::string_view peer) const {
  const std::uint32_t place = parse_ipv4(peer).value_or(0) - kFirstAddress;
  return place < options_.programs.size() ? options_.programs[place] : std::string_view();
}

void World::disturb(const CallHead& call, Disturbance& disturbance) {
  if (std::ranges::count(options_.programs, call.client) == 0) return;
  HeldCall held{.program = std::string(call.client),
                .operation = call.operation,
                .resource = std::string(call.resource),
                .item = std::string(call.item)};
  disturbance = {.cause = "held",
                 .hold = {held.latch, &held.latch->bell},
                 .after_hold = [latch = held.latch] { return latch->disturbance; }};
  hold(std::move(held));
}

void World::hold(HeldCall call) {
  const std::scoped_lock lock(mutex_);
  arrived_.push_back(std::move(call));
  arrival_.notify_one();
}

void World::observe(CallRecord call) {
  const std::scoped_lock lock(mutex_);
  records_.push_back(std::move(call));
}

std::vector<CallRecord> World::take_records() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(records_, {});
}

void World::release(const HeldCall& call, Disturbance disturbance) {
  --calls_held_[call.program];
  call.latch->disturbance = std::move(disturbance);
  call.latch->bell.ring();
  was_stirred_ = true;
  while (!server_.catch_up() || (other_server_ && !other_server_())) {
    if (options_.check_in) options_.check_in();
    std::this_thread::sleep_for(microseconds{200});
  }
}

std::chrono::nanoseconds World::processor_time() const {
  std::chrono::nanoseconds total{};
  for (const auto& [name, program] : programs_) total += program->processor_time();
  return total;
}

// If no thread ran between two looks that found each asleep, and the servers had nothing to do
// meanwhile, then nothing is left that could wake one.
bool World::is_at_rest() {
  const auto are_asleep = [this] {
    return std::ranges::all_of(programs_, [](auto& entry) { return entry.second->is_asleep(); });
  };
  if (!are_asleep()) return false;
  const std::chrono::nanoseconds before = processor_time();
  const auto is_sure = [](const auto& entry) { return entry.second->is_surely_asleep(); };
  return server_.catch_up() && (!other_server_ || other_server_()) && are_asleep() &&
         std::ranges::all_of(programs_, is_sure) && processor_time() == before;
}

void World::keep_to_real_time(bool& because, std::string why) {
  if (!is_on_real_time()) anchor_ = {now_, RealClock::now()};
  if (!has_stranger_) why_real_time_ = std::move(why);
  because = true;
}

void World::wait_for_rest() {
  const RealClock::time_point began = RealClock::now();
  const std::chrono::nanoseconds used = processor_time();
  while (!is_at_rest()) {
    if (options_.check_in) options_.check_in();
    const auto waited = RealClock::now() - began;
    if (is_on_real_time() && waited >= kRealStep) return;
    if (waited >= kMostRealTime || processor_time() - used >= kMostProcessorTime)
      return keep_to_real_time(is_computing_, "a program kept a processor busy without a pause");
    // Not a yield, which on a busy machine gives a whole time slice away.
    std::this_thread::sleep_for(
        std::clamp<RealClock::duration>(waited / 8, microseconds{10}, milliseconds{4}));
  }
  is_computing_ = false;
  for (const auto& [name, program] : programs_) {
    program->note_started();
    const std::string stranger = program->stranger();
    if (stranger.empty()) continue;
    keep_to_real_time(has_stranger_, "the process '" + valid_utf8(stranger) + "' of " + name +
                                         " does not get the time from the shared C library");
  }
}

void World::let_settle() {
  if (options_.check_in) options_.check_in();
  if (std::exchange(was_stirred_, false) || is_on_real_time()) wait_for_rest();
}

std::vector<HeldCall> World::settle() {
  let_settle();
  const std::scoped_lock lock(mutex_);
  for (const HeldCall& call : arrived_) ++calls_held_[call.program];
  return std::exchange(arrived_, {});
}

bool World::ring_timer() {
  for (const auto& [name, program] : programs_) {
    if (paused_.contains(name) || program->next_timer() > now_) continue;
    program->ring_timer();
    was_stirred_ = true;
    return true;
  }
  return false;
}

Time World::wait_in_real_time(Time limit) {
  const auto reading = [this] {
    return anchor_.first + std::chrono::floor<milliseconds>(RealClock::now() - anchor_.second);
  };
  std::unique_lock lock(mutex_);
  arrival_.wait_for(lock, std::min<Duration>(limit - reading(), kRealStep),
                    [this] { return !arrived_.empty(); });
  return std::min(limit, reading());
}

// A few waits, such as a socket's own timeout, are ended by the kernel on real time.
bool World::stirs_at_last() {
  if (std::exchange(last_chance_at_, now_) == now_) return false;
  std::vector<std::pair<const TimedProgram*, std::chrono::nanoseconds>> untimed;
  for (const auto& [name, program] : programs_) {
    if (!paused_.contains(name) && program->next_timer() == kNever && calls_held_[name] == 0)
      untimed.emplace_back(program.get(), program->processor_time());
  }
  const auto has_run = [](const auto& entry) {
    return entry.first->processor_time() != entry.second;
  };
  for (const auto end = RealClock::now() + kLastChance; !untimed.empty() && RealClock::now() < end;
       std::this_thread::sleep_for(kRealStep)) {
    if (!is_at_rest() || std::ranges::any_of(untimed, has_run)) return true;
    const std::scoped_lock lock(mutex_);
    if (!arrived_.empty()) return true;
  }
  return false;
}

void World::pass_time(Time limit) {
  limit = std::chrono::ceil<milliseconds>(limit);
  for (const auto& [name, program] : programs_) {
    if (!paused_.contains(name)) limit = std::min(limit, program->next_timer());
  }
  if (is_on_real_time()) {
    limit = wait_in_real_time(limit);
  } else if (limit - now_ > kLongLeap && stirs_at_last()) {
    was_stirred_ = true;
    return;
  }
  leap_to(limit);
}

void World::leap_to(Time time) {
  time = std::chrono::ceil<milliseconds>(time);
  if (time <= now_) return;
  account_->advance(time - now_);
  now_ = time;
  for (const auto& [name, program] : programs_) program->set_time(now_);
}

std::string World::run_until(Time end, Duration latency) {
  while (true) {
    for (HeldCall& call : settle())
      in_flight_.emplace_back(now_ + std::max<Duration>(latency, milliseconds{1}), std::move(call));
    for (const auto& [name, program] : programs_) {
      if (program->exit_status()) return name;
    }
    if (ring_timer()) continue;
    const Time next_call = in_flight_.empty() ? kNever : in_flight_.front().first;
    if (next_call <= now_) {
      if (options_.before_release) options_.before_release(in_flight_.front().second);
      release(in_flight_.front().second);
      in_flight_.pop_front();
    } else if (now_ >= end) {
      return {};
    } else {
      pass_time(std::min(end, next_call));
    }
  }
}

}  // namespace lazuli::sim
