#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lazuli {

/// One of Azure's error codes. `errors.hpp` lists them.
struct ErrorKind {
  int status;
  std::string_view code;
  std::string_view message;
};

/// A call that got no answer. It may or may not have been applied.
inline constexpr ErrorKind kNoReply{0, "NoReply", "The request got no answer."};

/// A refused call, as Azure reports it. The details are the extra elements of its error XML.
struct Error {
  Error(const ErrorKind& kind) : status(kind.status), code(kind.code), message(kind.message) {}

  [[nodiscard]] Error with(std::string_view name, std::string_view value) &&;
  [[nodiscard]] bool is(const ErrorKind& kind) const { return code == kind.code; }
  /// Status, code, message and details on one line.
  [[nodiscard]] std::string describe() const;

  int status;
  std::string code;
  std::string message;
  std::vector<std::pair<std::string, std::string>> details;
};

/// The values that a numeric query parameter may take.
struct ParameterRange {
  std::string_view name;
  std::int64_t lowest;
  std::int64_t highest;

  [[nodiscard]] constexpr bool contains(std::int64_t value) const {
    return lowest <= value && value <= highest;
  }
};

Error out_of_range(const ParameterRange& range, std::int64_t value);
Error invalid_parameter(std::string_view name, std::string_view value, std::string_view reason);
Error missing_parameter(std::string_view name);
Error invalid_header(std::string_view name, std::string_view value);
Error missing_header(std::string_view name);
Error invalid_xml(std::string_view reason, std::uint64_t line = 0, std::uint64_t position = 0);
Error invalid_xml_value(std::string_view name, std::string_view value);
Error body_too_large(std::uint64_t limit);
Error internal_error(std::string_view reason);

/// A setting, file, folder or port that cannot be used. The text is one line for the user.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lazuli
