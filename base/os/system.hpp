#pragma once

#include <cstdint>
#include <string>

// What the process can learn of its machine, and ask of it.
namespace lazuli {

/// The least of the machine's memory, its container's, and the process's own limits.
std::uint64_t usable_memory();

/// Changes each time the machine starts. Empty where that cannot be known.
const std::string& boot_id();

/// Raises the limit on open files as far as the process may.
void allow_many_open_files();

/// Whether the other end of a socket has closed it, even if its last bytes are still unread.
bool has_peer_closed(int socket);

/// Ends a connection, or a socket's listening, at once. Closing it would not, while a child that is
/// just being started still holds a copy.
void hang_up(int socket);

/// Whether to set SO_REUSEADDR. Windows needs none to take a port again after a restart, and with
/// it would let two servers share one.
bool listeners_reuse_addresses();

/// Whether a socket can be handed from one event loop to another. On Windows it is tied to its
/// first.
bool sockets_change_loops();

/// For a thread of Lazuli's own, which must take no signal that the program means for another.
void block_signals_on_this_thread();

/// Holds back Ctrl-C and SIGTERM for `wait_for_stop_signal`, and makes a closed pipe or a file at
/// its size limit show as a failed write. Call it before any thread starts.
void hold_stop_signals();
void wait_for_stop_signal();
/// Makes the end of standard input a stop signal. A pipe ends with its writer, however that dies.
void stop_at_end_of_input();

}  // namespace lazuli
