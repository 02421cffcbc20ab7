#pragma once

#include <exception>
#include <list>

#include "patterns/runtime/context.hpp"

namespace lazuli {

/// Tasks that run beside the coroutine that owns the group. Destroying the group cancels them.
class TaskGroup {
 public:
  explicit TaskGroup(Context& context) : context_(&context) {}

  /// Runs `task` up to its first suspension. Throws what an earlier task threw.
  void spawn(Task<> task);
  /// Until at most `count` tasks are left, or one has thrown; it then throws the same.
  Task<> wait(std::size_t count = 0);
  [[nodiscard]] std::size_t size() const { return running_.size(); }

 private:
  using Tasks = std::list<Task<>>;
  Task<> supervise(Task<> task, Tasks::iterator place);

  Context* context_;
  Event changed_;
  std::exception_ptr failure_;
  Tasks running_;
  /// A task cannot destroy itself, so it waits here for the next spawn.
  Tasks finished_;
};

}  // namespace lazuli
