#pragma once

#include <optional>
#include <string>
#include <variant>

#include "emulator/blob/requests.hpp"
#include "emulator/queue/requests.hpp"

// All that a pattern can ask of the world outside its process.
namespace lazuli {

/// Tells the workers that listen on a channel to look at their queue. It may be lost.
struct SendSignal {
  using Reply = Done;
  std::string channel{};
  /// Otherwise to one worker, in turn.
  bool to_all = false;
};

/// A note for the checker, from the workload around a pattern. In real time it does nothing.
struct Mark {
  using Reply = Done;
  enum class Kind : std::uint8_t {
    /// The job's owner has been told that it will be done.
    accepted,
    /// The job had its effect.
    outcome,
  };
  Kind kind = Kind::accepted;
  std::string job{};
};

/// A request, and the place where its result goes.
template <class R>
struct Slot {
  const R* request;
  std::optional<Result<typename R::Reply>> result{};
};

template <class... R>
using SlotOfAny = std::variant<Slot<R>*...>;

using AnySlot =
    SlotOfAny<GetMessages, PutMessage, DeleteMessage, UpdateMessage, PeekMessages, ClearMessages,
              CreateQueue, DeleteQueue, GetQueueMetadata, CreateContainer, DeleteContainer,
              ListBlobs, PutBlob, GetBlob, GetBlobProperties, DeleteBlob, SendSignal, Mark>;

/// Whether the same call could succeed later.
inline bool is_transient(const Error& error) {
  return error.status == 0 || error.status == 408 || error.status == 429 ||
         (error.status >= 500 && error.status != 501 && error.status != 505);
}

}  // namespace lazuli
