#include "sim/programs/paused_program.hpp"

#include <algorithm>
#include <cstddef>
#include <thread>

#include "sim/programs/clock_page.hpp"

namespace lazuli::sim {
namespace {

/// Each holds a started program's memory.
constexpr std::size_t kMostShelved = 6;

}  // namespace

PausedProgram::PausedProgram(Birth birth, std::shared_ptr<MemoryFile> memory,
                             std::unique_ptr<Child> child)
    : birth_(std::move(birth)),
      memory_(std::move(memory)),
      child_(std::move(child)),
      creep_(ClockPage::in(memory_->bytes()).creep),
      randomness_(ClockPage::in(memory_->bytes()).randomness) {
  child_->poll();
}

void PausedProgram::rewind() {
  ClockPage& page = ClockPage::in(memory_->bytes());
  const std::size_t used =
      offsetof(ClockPage, sleepers) + (page.sleepers_used * sizeof(ClockPage::Sleeper));
  std::ranges::fill(memory_->bytes().first(used).subspan(offsetof(ClockPage, now)), 0);
  page.start.parent = 0;
  page.creep = creep_;
  page.randomness = randomness_;
}

std::unique_ptr<Child> PausedProgram::copy() {
  using Order = ClockPage::Start::Order;
  ClockPage::Start& start = ClockPage::in(memory_->bytes()).start;
  return std::make_unique<Child>(*child_, [&](pid_t group) {
    start.group = group;
    start.copy = -1;
    start.order = Order::copy;
    child_->signal(wake_signal());
    while (start.order != Order::wait && !has_ended())
      std::this_thread::sleep_for(std::chrono::microseconds{100});
    if (start.copy < 0)
      throw std::runtime_error("cannot start another '" + birth_.launch.command.front() + "'");
    return start.copy.load();
  });
}

PausedProgram* Shelf::find(const Birth& birth) {
  programs_.remove_if([](PausedProgram& program) { return program.has_ended(); });
  const auto found = std::ranges::find(programs_, birth, &PausedProgram::birth);
  if (found == programs_.end()) return nullptr;
  programs_.splice(programs_.begin(), programs_, found);
  return &programs_.front();
}

PausedProgram& Shelf::add(PausedProgram program) {
  if (programs_.size() == kMostShelved) programs_.pop_back();
  return programs_.emplace_front(std::move(program));
}

}  // namespace lazuli::sim
