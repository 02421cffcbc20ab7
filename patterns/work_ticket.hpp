#pragma once

#include <functional>
#include <string>

#include "patterns/consumer.hpp"
#include "patterns/producer.hpp"

// Jobs of any size through a queue: a payload that does not fit in a message goes to a blob, and
// the message is its ticket.
namespace lazuli {

struct Job {
  /// Short text that names the job, and stays the same if the job is sent again.
  std::string id{};
  std::string payload{};
};

enum class WriteOrder : std::uint8_t {
  /// A crash in between leaves a payload for the sweeper.
  blob_first,
  /// A crash in between leaves a ticket whose payload never comes; it ends in the poison queue.
  unsafe_ticket_first,
};

enum class DeleteOrder : std::uint8_t {
  /// A crash in between leaves a payload for the sweeper.
  message_first,
  /// A crash in between leaves a ticket, which is discarded when it comes back.
  blob_first,
  /// A note on `<queue>-cleanup`, put before the ticket is deleted, has `clean_up` delete the blob.
  cleanup_queue,
};

struct TicketOptions {
  std::string queue{};
  /// Holds this queue's payloads and nothing else, since the sweeper deletes whatever is old.
  std::string container{};
  /// The most that a message may hold: 65,536, or 8,192 under `azure-2011`.
  std::size_t message_limit = 65'536;
  Seconds time_to_live = kDefaultTimeToLive;
  Wake wake = Wake::nobody;
  WriteOrder write_order = WriteOrder::blob_first;
  DeleteOrder delete_order = DeleteOrder::message_first;
  /// With `blob_first` writes, a missing payload means a repeated ticket for finished work. If this
  /// is off, such a ticket fails and is poisoned.
  bool discard_repeats = true;

  [[nodiscard]] std::string cleanup_queue() const { return queue + "-cleanup"; }
  /// The age past which no ticket can need a payload: an hour to send the ticket, its time to live,
  /// and a week in the poison queue.
  [[nodiscard]] Duration sweep_age() const {
    return std::chrono::hours{1} + time_to_live + kDefaultTimeToLive;
  }
};

using JobHandler = std::function<Task<Result<>>(Context&, const Job&)>;

/// One transaction for a payload that fits after its envelope and base64, and two otherwise.
Task<Result<>> send_job(Context& context, TicketOptions options, Job job);

/// A handler for `consume` that fetches each ticket's payload, passes the job to `work`, and cleans
/// up after it.
Handler job_handler(TicketOptions options, JobHandler work);

/// Deletes the payloads that the clean-up queue names, until the context is asked to stop.
Task<> clean_up(Context& context, TicketOptions options, Strategy strategy);

/// Deletes the payloads older than `sweep_age`, and gives their number. If tickets never expire,
/// no age is safe and it refuses.
Task<Result<std::size_t>> sweep(Context& context, TicketOptions options);

}  // namespace lazuli
