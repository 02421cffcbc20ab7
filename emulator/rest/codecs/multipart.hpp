#pragma once

#include <string_view>
#include <vector>

#include "base/http/message.hpp"
#include "lazuli/result.hpp"

// Reading the `multipart/mixed` bodies of batches. All views point into the text that is read.
namespace lazuli::rest {

struct Section {
  std::string_view content_type{};
  std::string_view content_id{};
  std::string_view content{};
};

/// Stops once it has one more than `most`.
Result<std::vector<Section>> split_multipart(std::string_view content_type, std::string_view body,
                                             std::size_t most);

/// Makes `request` the one in a section of `batch`, and gives all that comes before its body.
std::string_view read_inner_request(http::Request& request, std::string_view content,
                                    const http::Request& batch);

}  // namespace lazuli::rest
