#include "base/text/text.hpp"

#include <gtest/gtest.h>

namespace lazuli {
namespace {

TEST(Text, OnlyTheCaseOfAsciiLettersIsIgnored) {
  for (const auto& [size, place] :
       {std::pair<std::size_t, std::size_t>{3, 1}, {8, 7}, {11, 0}, {11, 9}, {24, 12}}) {
    std::string left(size, 'x');
    std::string right(size, 'X');
    for (int pair = 0; pair < 256 * 256; ++pair) {
      left[place] = static_cast<char>(pair / 256);
      right[place] = static_cast<char>(pair % 256);
      ASSERT_EQ(equal_ignoring_case(left, right), to_lower(left[place]) == to_lower(right[place]))
          << size << " " << pair;
    }
  }
}

}  // namespace
}  // namespace lazuli
