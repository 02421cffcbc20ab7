#pragma once

#include <algorithm>
#include <boost/intrusive/set.hpp>
#include <optional>

#include "emulator/core/time.hpp"

namespace lazuli {

/// Something that is to happen at a set time. Destroying it cancels it.
class Alarm : public boost::intrusive::set_base_hook<
                  boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
 public:
  Alarm() = default;
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  virtual ~Alarm() = default;

  friend bool operator<(const Alarm& left, const Alarm& right) { return left.due_ < right.due_; }

 private:
  friend class Scheduler;
  virtual void ring() = 0;

  Time due_{};
};

/// Rings alarms in the order of their times, and of their setting within one instant. The simulator
/// jumps from one to the next; in real time the runtime waits in between.
class Scheduler {
 public:
  explicit Scheduler(Time start) : now_(start) {}

  /// The reference stays good, so an account can read its time from it.
  [[nodiscard]] const Time& now() const { return now_; }

  void set(Alarm& alarm, Time due) {
    if (alarm.is_linked()) alarm.unlink();
    alarm.due_ = std::max(due, now_);
    if (alarms_.empty() || alarm < *alarms_.begin()) {
      alarms_.push_front(alarm);
    } else {
      alarms_.insert(alarms_.end(), alarm);
    }
  }

  [[nodiscard]] std::optional<Time> next_due() const {
    return alarms_.empty() ? std::nullopt : std::optional(alarms_.begin()->due_);
  }

  /// Rings the next alarm if it is due before `limit`.
  bool ring_next(Time limit) {
    if (alarms_.empty() || alarms_.begin()->due_ >= limit) return false;
    Alarm& alarm = *alarms_.begin();
    alarms_.erase(alarms_.begin());
    move_to(alarm.due_);
    alarm.ring();
    return true;
  }

  void move_to(Time time) { now_ = std::max(now_, time); }

 private:
  Time now_;
  boost::intrusive::multiset<Alarm, boost::intrusive::constant_time_size<false>> alarms_;
};

}  // namespace lazuli
