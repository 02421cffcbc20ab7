#include "base/text/json_writing.hpp"

#include <boost/json/serialize.hpp>

#include "base/text/text.hpp"

namespace lazuli {

void append_json_string(std::string& out, std::string_view text) {
  // Most text has nothing to escape, and starting the serializer costs more than finding that out.
  std::uint8_t special = 0;
  for (const char letter : text) {
    special |= static_cast<std::uint8_t>(static_cast<unsigned char>(letter) < 0x20 ||
                                         letter == '"' || letter == '\\');
  }
  if (special == 0) {
    append_all(out, "\"", text, "\"");
  } else {
    out += boost::json::serialize(boost::json::string_view(text));
  }
}

}  // namespace lazuli
