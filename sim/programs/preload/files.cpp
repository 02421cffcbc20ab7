// Python's imports, and changes to files. After a change, a program's start may go another way than
// it did before.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <string_view>

#include "sim/programs/preload/preload.hpp"

namespace lazuli::sim::preload {
namespace {

// Python's bytecode and the counter of time-based UUIDs do not steer a program.
bool matters(std::string_view path) {
  return path != "/dev/null" && !path.starts_with("/var/lib/libuuid/") &&
         path.find("__pycache__") == std::string_view::npos;
}

void before_changing(const char* path) {
  if (page() == nullptr || (path != nullptr && !matters(path))) return;
  end_start();
  page()->has_left_traces = true;
}

int open_in(int folder, const char* path, int flags, va_list rest) {
  if ((flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != O_RDONLY) {
    before_changing(path);
  } else if (path != nullptr && std::string_view(path).ends_with(".pyc")) {
    before_import();
  }
  const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  return LAZULI_REAL(openat)(folder, path, flags, has_mode ? va_arg(rest, mode_t) : 0);
}

}  // namespace

#define LAZULI_OPENS(symbol, parameters, folder)         \
  LAZULI_STAND_IN(int, symbol, parameters) {             \
    va_list rest;                                        \
    va_start(rest, flags);                               \
    const int file = open_in(folder, path, flags, rest); \
    va_end(rest);                                        \
    return file;                                         \
  }

LAZULI_OPENS(open, (const char* path, int flags, ...), AT_FDCWD)
LAZULI_OPENS(open64, (const char* path, int flags, ...), AT_FDCWD)
LAZULI_OPENS(openat, (int at, const char* path, int flags, ...), at)
LAZULI_OPENS(openat64, (int at, const char* path, int flags, ...), at)

LAZULI_STAND_IN(FILE*, fopen, (const char* path, const char* mode)) {
  if (std::string_view(mode).find_first_of("wa+") != std::string_view::npos) before_changing(path);
  return LAZULI_REAL(fopen)(path, mode);
}

LAZULI_STAND_IN(FILE*, fopen64, (const char* path, const char* mode)) {
  return own_fopen(path, mode);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `arguments` comes with its own.
#define LAZULI_CHANGES(symbol, parameters, arguments) \
  LAZULI_STAND_IN(int, symbol, parameters) {          \
    before_changing(path);                            \
    return LAZULI_REAL(symbol) arguments;             \
  }
// NOLINTEND(bugprone-macro-parentheses)

LAZULI_CHANGES(creat, (const char* path, mode_t mode), (path, mode))
LAZULI_CHANGES(creat64, (const char* path, mode_t mode), (path, mode))
LAZULI_CHANGES(truncate, (const char* path, off_t size), (path, size))
LAZULI_CHANGES(truncate64, (const char* path, off_t size), (path, size))
LAZULI_CHANGES(mkdir, (const char* path, mode_t mode), (path, mode))
LAZULI_CHANGES(mkdirat, (int at, const char* path, mode_t mode), (at, path, mode))
LAZULI_CHANGES(rmdir, (const char* path), (path))
LAZULI_CHANGES(remove, (const char* path), (path))
LAZULI_CHANGES(unlink, (const char* path), (path))
LAZULI_CHANGES(unlinkat, (int at, const char* path, int flags), (at, path, flags))
LAZULI_CHANGES(rename, (const char* from, const char* path), (from, path))
LAZULI_CHANGES(renameat, (int in, const char* from, int at, const char* path), (in, from, at, path))
LAZULI_CHANGES(renameat2, (int in, const char* from, int at, const char* path, unsigned flags),
               (in, from, at, path, flags))
LAZULI_CHANGES(link, (const char* to, const char* path), (to, path))
LAZULI_CHANGES(linkat, (int in, const char* to, int at, const char* path, int flags),
               (in, to, at, path, flags))
LAZULI_CHANGES(symlink, (const char* to, const char* path), (to, path))
LAZULI_CHANGES(symlinkat, (const char* to, int at, const char* path), (to, at, path))
LAZULI_CHANGES(chmod, (const char* path, mode_t mode), (path, mode))
LAZULI_CHANGES(utimensat, (int at, const char* path, const timespec* times, int flags),
               (at, path, times, flags))

}  // namespace lazuli::sim::preload
