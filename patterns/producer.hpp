#pragma once

#include "patterns/runtime/context.hpp"

namespace lazuli {

/// Whom a producer wakes after it has put a message.
enum class Wake : std::uint8_t { nobody, one_worker, all_workers };

/// Puts a message, then signals on the channel named after its queue. In that order a woken worker
/// always finds the message; a signal that is lost is left to the worker's safety poll.
Task<Result<>> enqueue(Context& context, PutMessage message, Wake wake = Wake::nobody);

}  // namespace lazuli
