#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>

// Writes JSON straight into a text, where building a document first would cost more than all else.
namespace lazuli {

/// Appends UTF-8 `text` as a JSON string.
void append_json_string(std::string& out, std::string_view text);

template <class Number>
void append_number(std::string& out, Number number) {
  std::array<char, 32> digits;  // NOLINT(*-member-init)
  const char* end = std::to_chars(digits.begin(), digits.end(), number).ptr;
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

/// Ends an object or array, in place of the comma after its last member if it has one.
inline void close_json(std::string& out, char bracket) {
  if (out.back() == ',') out.pop_back();
  out += bracket;
}

}  // namespace lazuli
