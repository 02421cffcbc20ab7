#include "emulator/table/identifier.hpp"

#include <boost/nowide/utf/utf.hpp>
#include <boost/spirit/home/support/char_encoding/unicode/query.hpp>

namespace lazuli {

bool is_identifier(std::string_view name) {
  namespace ucd = boost::spirit::ucd;
  using enum ucd::properties::category;
  for (const char* next = name.begin(); next != name.end();) {
    const bool is_first = next == name.begin();
    const auto point = boost::nowide::utf::utf_traits<char>::decode_valid(next);
    const ucd::properties::category kind = ucd::get_category(point);
    // Boost gives the first category to a code point that it does not know.
    const bool may_begin = point == '_' || kind == letter_number ||
                           (kind <= other_letter && ucd::is_alphabetic(point));
    const bool may_follow = kind == decimal_number || kind == connector_punctuation ||
                            kind == nonspacing_mark || kind == spacing_mark || kind == format;
    if (!may_begin && (is_first || !may_follow)) return false;
  }
  return true;
}

}  // namespace lazuli
