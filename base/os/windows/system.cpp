#include "base/os/system.hpp"

#include <winsock2.h>

#include <thread>

namespace lazuli {
namespace {

HANDLE stop_event() {
  static const HANDLE event = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  return event;
}

BOOL WINAPI on_console_event(DWORD event) {
  SetEvent(stop_event());
  // When the window closes, the process ends as soon as this returns.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

std::uint64_t usable_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

// Windows keeps this key in memory alone, and writes it as it starts.
const std::string& boot_id() {
  static const auto* const id = [] {
    auto* text = new std::string;  // A store that closes as the process ends still asks for it.
    HKEY key = nullptr;
    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, LR"(HARDWARE\DESCRIPTION\System)", 0, KEY_QUERY_VALUE,
                      &key) != ERROR_SUCCESS)
      return text;
    FILETIME written{};
    RegQueryInfoKeyW(key, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                     nullptr, nullptr, &written);
    RegCloseKey(key);
    if (written.dwHighDateTime != 0)
      *text = std::to_string(std::uint64_t{written.dwHighDateTime} << 32 | written.dwLowDateTime);
    return text;
  }();
  return *id;
}

void allow_many_open_files() {}

bool has_peer_closed(int socket) {
  WSAPOLLFD watch{.fd = static_cast<SOCKET>(socket), .events = POLLRDNORM, .revents = 0};
  return WSAPoll(&watch, 1, 0) > 0 && (watch.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
}

// No child is started here.
void hang_up(int /*socket*/) {}

bool sockets_change_loops() { return false; }

bool listeners_reuse_addresses() { return false; }

void block_signals_on_this_thread() {}

void hold_stop_signals() { SetConsoleCtrlHandler(on_console_event, TRUE); }

void wait_for_stop_signal() { WaitForSingleObject(stop_event(), INFINITE); }

void stop_at_end_of_input() {
  // While a read waits, any other use of the handle does too, such as a DLL's as it loads.
  const HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  SetStdHandle(STD_INPUT_HANDLE, nullptr);
  std::thread([input] {
    char byte = 0;
    DWORD count = 0;
    while (ReadFile(input, &byte, 1, &count, nullptr) && count != 0) {
    }
    SetEvent(stop_event());
  }).detach();
}

}  // namespace lazuli
