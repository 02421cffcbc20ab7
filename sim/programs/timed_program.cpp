#include "sim/programs/timed_program.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "sim/programs/clock_page.hpp"
#include "sim/programs/preload_image.hpp"

namespace lazuli::sim {
namespace {

using std::chrono::nanoseconds;

/// The clock stands still this long for an outside server's answer. Not every request has one.
constexpr nanoseconds kLongestAnswer = Seconds{2};

const std::string& preload_path() {
  static const MemoryFile file("lazuli-preload", preload_image().size());
  static const std::string path = (std::ranges::copy(preload_image(), file.bytes().begin()),  //
                                   file.path());
  return path;
}

/// Null if no thread is in a timed wait.
ClockPage::Sleeper* first_sleeper(ClockPage& page) {
  ClockPage::Sleeper* first = nullptr;
  // Within a millisecond, a deadline tells only how often the clock was read.
  std::pair<std::int64_t, std::int32_t> earliest;
  for (ClockPage::Sleeper& sleeper : std::span(page.sleepers).first(page.sleepers_used)) {
    const std::int64_t deadline = sleeper.deadline;
    const std::pair order{(deadline + 999'999) / 1'000'000, sleeper.thread.load()};
    if (deadline == 0 || (first != nullptr && earliest <= order)) continue;
    first = &sleeper;
    earliest = order;
  }
  return first;
}

}  // namespace

TimedProgram::TimedProgram(Birth birth, Ports ports, Pausing pausing)
    : birth_(std::move(birth)), ports_(std::move(ports)), pausing_(pausing) {
  if (PausedProgram* paused = pausing.shelf == nullptr ? nullptr : pausing.shelf->find(birth_)) {
    start_from(*paused);
  } else {
    start_afresh();
  }
}

TimedProgram::~TimedProgram() {
  if (child_ == nullptr) return;
  child_->kill();
  find_joiners();
  tree_.kill();
}

void TimedProgram::fill_page() {
  page_ = &ClockPage::in(memory_->bytes());
  page_->now = nanoseconds{birth_.now.time_since_epoch()}.count();
  page_->address = ports_.address;
  std::copy_n(ports_.own.begin(), std::min(ports_.own.size(), page_->own_ports.size()),
              page_->own_ports.begin());
  for (const auto& [asked, given] : ports_.moved) page_->move_port(asked, given);
}

void TimedProgram::start_afresh() {
  memory_ = std::make_shared<MemoryFile>(kClockPageName, sizeof(ClockPage));
  fill_page();
  page_->randomness = birth_.seed;
  page_->start.parent = getpid();
  page_->start.pause_at = pausing_.at_import;
  Launch launch = birth_.launch;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here changes the environment.
  const char* inherited = std::getenv("LD_PRELOAD");
  std::string& preloads =
      launch.environment.try_emplace("LD_PRELOAD", inherited == nullptr ? "" : inherited)
          .first->second;
  preloads = preload_path() + (preloads.empty() ? "" : ":" + preloads);
  launch.environment[kClockPageVariable] = memory_->path();
  child_ = std::make_unique<Child>(launch);
  tree_.add(child_->id());
}

void TimedProgram::start_from(PausedProgram& paused) {
  pausing_ = {};
  memory_ = paused.memory();
  paused.rewind();
  fill_page();
  child_ = paused.copy();
  tree_ = ProcessTree();
  joined_ = 0;
  tree_.add(child_->id());
}

void TimedProgram::answer_pause() {
  if (ProcessTree::is_self_contained(child_->id(), kClockPageName))
    return start_from(pausing_.shelf->add({birth_, memory_, std::move(child_)}));
  page_->start.order = ClockPage::Start::Order::go_on;
  child_->signal(wake_signal());
}

void TimedProgram::note_started() { page_->start.parent = 0; }

std::uint32_t TimedProgram::last_clear_import() const { return page_->start.last_clear_import; }

bool TimedProgram::has_left_traces() const { return page_->has_left_traces; }

void TimedProgram::find_joiners() {
  for (; joined_ != page_->joined; ++joined_)
    tree_.add(page_->processes.at(joined_ % page_->processes.size()));
}

bool TimedProgram::is_asleep() {
  find_joiners();
  child_->poll();  // A program that waits for room to print would seem to be at rest.
  if (!tree_.is_asleep()) return false;
  if (pausing_.shelf != nullptr && page_->start.order == ClockPage::Start::Order::wait) {
    answer_pause();
    return false;
  }
  const nanoseconds real = std::chrono::steady_clock::now().time_since_epoch();
  const auto is_recent = [&](std::int64_t asked) {
    return asked != 0 && real - nanoseconds{asked} < kLongestAnswer;
  };
  return !is_recent(page_->connecting_since) &&
         std::ranges::none_of(page_->asked_outside_at, is_recent);
}

std::string TimedProgram::stranger() {
  // Go loads libraries, but goes to the kernel for the time. Its linker leaves this note.
  constexpr std::string_view kGoNote("\4\0\0\0Go\0\0", 8);
  for (const pid_t process : tree_.take_newcomers()) {
    const std::string map = ProcessTree::memory_map_of(process);
    if ((!map.empty() && map.find(kClockPageName) == std::string::npos) ||
        ProcessTree::program_head_of(process).find(kGoNote) != std::string::npos)
      return tree_.name_of(process);
  }
  return {};
}

void TimedProgram::set_time(Time now) {
  page_->now = nanoseconds{now.time_since_epoch()}.count();
  page_->creep = 0;
}

Time TimedProgram::next_timer() const {
  const ClockPage::Sleeper* sleeper = first_sleeper(*page_);
  if (sleeper == nullptr) return kNever;
  return Time{std::chrono::ceil<std::chrono::milliseconds>(nanoseconds{sleeper->deadline})};
}

void TimedProgram::ring_timer() {
  find_joiners();
  ClockPage::Sleeper* sleeper = first_sleeper(*page_);
  if (sleeper == nullptr) return;
  std::int64_t deadline = sleeper->deadline;
  if (deadline > page_->now || !sleeper->deadline.compare_exchange_strong(deadline, 0)) return;
  std::int32_t thread = sleeper->thread;
  if (thread != 0 && !tree_.signal_thread(sleeper->process, thread, wake_signal()))
    sleeper->thread.compare_exchange_strong(thread, 0);
}

void TimedProgram::terminate() {
  if (!tree_.terminate()) child_->kill();
}

std::map<std::uint16_t, std::uint16_t> TimedProgram::moved_ports() const {
  std::map<std::uint16_t, std::uint16_t> ports;
  for (const ClockPage::MovedPort& port : page_->moved_ports) {
    if (port.asked != 0) ports[port.asked] = port.given;
  }
  return ports;
}

std::uint64_t TimedProgram::effects() const { return page_->effects; }

}  // namespace lazuli::sim
