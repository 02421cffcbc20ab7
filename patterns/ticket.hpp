#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lazuli {

/// The message that stands for a job: JSON with the job's `id`, and either its payload as base64
/// `data`, or the `container` and `blob` that hold it.
struct Ticket {
  std::string id{};
  std::string data{};
  std::string container{};
  std::string blob{};

  static std::optional<Ticket> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool has_blob() const { return !blob.empty(); }
};

}  // namespace lazuli
