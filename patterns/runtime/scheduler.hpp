#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "emulator/core/time.hpp"

namespace lazuli {

class Scheduler;

/// Something that is to happen at a set time. Destroying it cancels it.
class Alarm {
 public:
  Alarm() = default;
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  virtual ~Alarm() { cancel(); }

  [[nodiscard]] bool is_set() const { return scheduler_ != nullptr; }

 private:
  friend class Scheduler;
  virtual void ring() = 0;
  void cancel();

  /// Null unless the alarm is set.
  Scheduler* scheduler_ = nullptr;
  std::size_t place_ = 0;
};

/// Rings alarms in the order of their times, and of their setting within one instant. The simulator
/// jumps from one to the next; in real time the runtime waits in between. It must outlive them.
class Scheduler {
 public:
  explicit Scheduler(Time start) : now_(start) {}

  /// The reference stays good, so an account can read its time from it.
  [[nodiscard]] const Time& now() const { return now_; }

  void set(Alarm& alarm, Time due) {
    alarm.cancel();
    alarm.scheduler_ = this;
    heap_.emplace_back();
    rise(heap_.size() - 1, {.due = std::max(due, now_), .serial = ++serial_, .alarm = &alarm});
  }

  [[nodiscard]] std::optional<Time> next_due() const {
    return heap_.empty() ? std::nullopt : std::optional(heap_.front().due);
  }

  /// Rings the next alarm if it is due before `limit`.
  bool ring_next(Time limit) {
    if (heap_.empty() || heap_.front().due >= limit) return false;
    Alarm& alarm = *heap_.front().alarm;
    move_to(heap_.front().due);
    remove(0);
    alarm.ring();
    return true;
  }

  void move_to(Time time) { now_ = std::max(now_, time); }

 private:
  friend class Alarm;

  struct Entry {
    Time due;
    std::uint64_t serial;
    Alarm* alarm;

    [[nodiscard]] bool before(const Entry& other) const {
      return due != other.due ? due < other.due : serial < other.serial;
    }
  };

  void put(std::size_t place, Entry entry) {
    heap_[place] = entry;
    entry.alarm->place_ = place;
  }

  void rise(std::size_t place, const Entry& entry) {
    for (; place > 0 && entry.before(heap_[(place - 1) / 2]); place = (place - 1) / 2)
      put(place, heap_[(place - 1) / 2]);
    put(place, entry);
  }

  void remove(std::size_t place) {
    heap_[place].alarm->scheduler_ = nullptr;
    const Entry last = heap_.back();
    heap_.pop_back();
    if (place == heap_.size()) return;
    for (std::size_t child = (2 * place) + 1; child < heap_.size(); child = (2 * place) + 1) {
      if (child + 1 < heap_.size() && heap_[child + 1].before(heap_[child])) ++child;
      if (!heap_[child].before(last)) break;
      put(place, heap_[child]);
      place = child;
    }
    rise(place, last);
  }

  Time now_;
  std::uint64_t serial_ = 0;
  /// A binary heap whose alarms know their places, which the standard's does not offer.
  std::vector<Entry> heap_;
};

inline void Alarm::cancel() {
  if (scheduler_ != nullptr) scheduler_->remove(place_);
}

}  // namespace lazuli
