#include "patterns/runtime/context.hpp"

namespace lazuli {

void Suspension::ring() {
  if (context_->now() < context_->stalled_until_) {
    context_->runtime_->scheduler().set(*this, context_->stalled_until_);
  } else {
    wake();
  }
}

void PendingStep::wake() {
  if (answered_) {
    waiter.resume();
  } else {
    context().runtime_->advance(*this);
  }
}

void Wait::await_suspend(std::coroutine_handle<> coroutine) {
  waiter = coroutine;
  if ((event_ != nullptr && event_->is_set()) || (ends_on_stop_ && context().stopping())) {
    wake_after(Duration{0});
    return;
  }
  if (timeout_) wake_after(*timeout_);
  if (event_ != nullptr) event_->waits_.push_back(*this);
  if (ends_on_stop_) context().idlers_.push_back(*this);
}

void Context::request_stop() {
  stopping_ = true;
  for (Wait& wait : idlers_) wait.wake_after(Duration{0});
}

}  // namespace lazuli
