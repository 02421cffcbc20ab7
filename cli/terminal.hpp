#pragma once

#include <string>
#include <string_view>

namespace lazuli::cli {

/// Writes to standard output at once. If that is closed, the text is dropped.
void print(std::string_view text);

/// Throws `InputError` if the file cannot be written.
void write_file(const std::string& path, std::string_view text);

}  // namespace lazuli::cli
