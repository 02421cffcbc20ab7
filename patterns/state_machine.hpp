#pragma once

#include <functional>
#include <string>
#include <vector>

#include "patterns/work_ticket.hpp"

// Jobs that move from queue to queue, one queue for each state.
namespace lazuli {

/// What a step decided: the job's next state, and its payload there.
struct Move {
  /// Empty if the job ends here.
  std::string to{};
  std::string payload{};
};

using Step = std::function<Task<Result<Move>>(Context&, const Job&)>;

struct State {
  /// Also the name of its queue.
  std::string name{};
  /// The states that the step may choose from.
  std::vector<std::string> next{};
  /// Left out, the job moves unchanged to the one next state; with none, it rests in this queue.
  Step step{};
};

struct StateMachine {
  /// Jobs start in the first.
  std::vector<State> states{};
  /// Makes the machine idempotent. A step's outcome is then a conditional write to this container,
  /// so it happens once however often its message comes. An effect outside storage is not covered.
  std::string outcome_container{};
  /// How every state is consumed and how jobs travel. The `queue` of each is ignored.
  ConsumerOptions consumer{};
  TicketOptions tickets{};

  /// Throws `InputError` on a state that is unknown, repeated, badly named or lacks a step.
  void check() const;
};

/// Makes the machine's queues and containers.
Task<Result<>> create_storage(Context& context, StateMachine machine);

Task<Result<>> start_job(Context& context, const StateMachine& machine, Job job);

/// Consumes every state that has work to do, until the context is asked to stop. Each step inserts
/// into the next queue and then deletes from its own: a crash can repeat it but cannot lose it.
Task<> run_states(Context& context, StateMachine machine);

}  // namespace lazuli
