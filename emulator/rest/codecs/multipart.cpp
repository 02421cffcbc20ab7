#include "emulator/rest/codecs/multipart.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include "lazuli/errors.hpp"

namespace lazuli::rest {
namespace {

std::string_view take_line(std::string_view& text) {
  const auto [line, rest] = cut(text, '\n');
  text = rest;
  return trim(line);
}

void take_headers(std::string_view& text, auto take) {
  for (std::string_view line = take_line(text); !line.empty(); line = take_line(text)) {
    const auto [name, value] = cut(line, ':');
    take(name, trim(value));
  }
}

std::string_view boundary_of(std::string_view content_type) {
  for (const std::string_view parameter : split_list(content_type, ';')) {
    const auto [name, value] = cut(parameter, '=');
    if (equal_ignoring_case(name, "boundary"))
      return value.starts_with('"') ? cut(value.substr(1), '"').first : value;
  }
  return {};
}

/// The start of the first line after `place` that begins with a dash, as only few do.
std::size_t next_dashed_line(std::string_view text, std::size_t place) {
  using Bytes = char __attribute__((vector_size(16)));
  const auto bytes_at = [&](std::size_t start) {
    Bytes bytes{};
    std::memcpy(&bytes, &text[start], sizeof bytes);
    return bytes;
  };
  for (; place + sizeof(Bytes) < text.size(); place += sizeof(Bytes)) {
    const auto found = std::bit_cast<std::array<std::uint64_t, 2>>((bytes_at(place) == '\n') &
                                                                   (bytes_at(place + 1) == '-'));
    if ((found[0] | found[1]) != 0) break;
  }
  const std::size_t end = text.find("\n-", place);
  return end == std::string_view::npos ? end : end + 1;
}

/// Gives what comes before the next delimiter, and leaves what follows it.
std::optional<std::string_view> take_until(std::string_view& text, std::string_view delimiter) {
  for (std::size_t place = 0; place != std::string_view::npos;) {
    const std::string_view line = text.substr(place);
    if (line.starts_with(delimiter)) {
      const std::string_view after = line.substr(delimiter.size());
      if (after.starts_with("--") || trim(cut(after, '\n').first).empty())
        return std::exchange(text, after).substr(0, place);
    }
    place = next_dashed_line(text, place);
  }
  return std::nullopt;
}

Section read_section(std::string_view text) {
  Section section;
  take_line(text);  // The rest of the boundary's line.
  take_headers(text, [&](std::string_view name, std::string_view value) {
    if (equal_ignoring_case(name, "content-id")) section.content_id = value;
    if (equal_ignoring_case(name, "content-type")) section.content_type = value;
  });
  section.content = text;
  return section;
}

}  // namespace

Result<std::vector<Section>> split_multipart(std::string_view content_type, std::string_view body,
                                             std::size_t most) {
  const std::string_view boundary = boundary_of(content_type);
  if (boundary.empty() || boundary.size() > 70) return invalid_header("Content-Type", content_type);
  const std::string delimiter = "--" + std::string(boundary);
  std::vector<Section> sections;
  for (bool preamble = true; preamble || !body.starts_with("--"); preamble = false) {
    const std::optional<std::string_view> text = take_until(body, delimiter);
    if (!text)
      return Error(errors::kInvalidInput).with("Reason", "The batch has no closing boundary.");
    if (!preamble) sections.push_back(read_section(*text));
    if (sections.size() > most) break;
  }
  return sections;
}

std::string_view read_inner_request(http::Request& request, std::string_view content,
                                    const http::Request& batch) {
  const std::string_view whole = content;
  const auto [method, rest] = cut(take_line(content), ' ');
  request.method = method;
  request.target = rest.substr(0, rest.rfind(" HTTP/"));
  request.headers.clear();
  take_headers(content, [&](std::string_view name, std::string_view value) {
    request.headers.push_back({.name = name, .value = value});
  });
  request.body = trim(content);
  request.peer = batch.peer;
  request.secure = batch.secure;
  return whole.substr(0, whole.size() - content.size());
}

}  // namespace lazuli::rest
