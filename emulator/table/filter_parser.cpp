#include <algorithm>
#include <array>
#include <boost/algorithm/hex.hpp>
#include <optional>
#include <utility>

#include "base/text/text.hpp"
#include "emulator/table/filter.hpp"
#include "emulator/table/values.hpp"

namespace lazuli {
namespace {

struct Comparator {
  std::string_view word;
  std::uint8_t outcomes;
  /// With the literal on the left.
  std::uint8_t mirrored;
};

constexpr std::uint8_t kUnequal = Filter::less | Filter::greater;
constexpr std::uint8_t kAtMost = Filter::less | Filter::equal;
constexpr std::uint8_t kAtLeast = Filter::greater | Filter::equal;

constexpr auto kComparators = std::to_array<Comparator>({{"eq", Filter::equal, Filter::equal},
                                                         {"ne", kUnequal, kUnequal},
                                                         {"lt", Filter::less, Filter::greater},
                                                         {"le", kAtMost, kAtLeast},
                                                         {"gt", Filter::greater, Filter::less},
                                                         {"ge", kAtLeast, kAtMost}});

constexpr bool is_name_letter(char letter) {
  return is_lower(to_lower(letter)) || is_digit(letter) || letter == '_' ||
         static_cast<unsigned char>(letter) >= 0x80;
}

std::optional<PropertyValue> parse_hex(const std::string& digits) {
  try {
    return Binary{boost::algorithm::unhex(digits)};
  } catch (const boost::algorithm::hex_decode_error&) {
    return std::nullopt;
  }
}

struct Token {
  enum class Kind : std::uint8_t { end, open, close, word, literal };

  Kind kind = Kind::end;
  std::string_view word{};
  PropertyValue value{};
};

/// Throws `CallFailed` at the first fault, since nothing is to be done but stop.
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), rest_(text) { advance(); }

  Filter whole() {
    if (token_.kind == Token::Kind::end) return {};
    Filter filter = series(Filter::Kind::any_of, 0);
    if (token_.kind != Token::Kind::end) fail_syntax();
    return filter;
  }

 private:
  [[noreturn]] static void fail(const std::string& message) {
    throw CallFailed(invalid_input(message));
  }
  [[noreturn]] static void fail_unsupported(std::string_view reason) {
    throw CallFailed(Error(errors::kNotImplemented).with("Reason", reason));
  }
  [[noreturn]] void fail_syntax() const {
    fail("Syntax error at position " + std::to_string(text_.size() - rest_.size()) + " in " +
         cited(text_) + ".");
  }

  template <class Predicate>
  std::string_view take_while(Predicate belongs) {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  [[nodiscard]] Token literal(EdmType type, std::optional<PropertyValue> value,
                              std::string_view spelling) const {
    if (!value) {
      fail("Unrecognized " + cited(name_of(type)) + " literal " + cited(spelling) + " in " +
           cited(text_) + ".");
    }
    return {.kind = Token::Kind::literal, .value = *std::move(value)};
  }

  Token read_number() {
    const std::string_view spelling = take_while([](char letter) {
      return is_name_letter(letter) || letter == '.' || letter == '-' || letter == '+';
    });
    const char suffix = to_lower(spelling.back());
    const bool is_marked_real = suffix == 'd' || suffix == 'f';
    EdmType type = suffix == 'l' ? EdmType::int64 : EdmType::int32;
    if (is_marked_real || spelling.find_first_of(".eE") != std::string_view::npos)
      type = EdmType::real;
    std::string digits(spelling);
    if (is_marked_real || type == EdmType::int64) digits.pop_back();
    return literal(type, parse_value(type, digits), spelling);
  }

  Token read_quoted(std::string_view prefix) {
    std::optional<std::string> text = take_quoted(rest_);
    if (!text) fail("There is an unterminated string literal in " + cited(text_) + ".");
    if (prefix.empty()) return {.kind = Token::Kind::literal, .value = *std::move(text)};
    if (equal_ignoring_case(prefix, "X") || equal_ignoring_case(prefix, "binary"))
      return literal(EdmType::binary, parse_hex(*text), *text);
    const bool is_guid = equal_ignoring_case(prefix, "guid");
    if (!is_guid && !equal_ignoring_case(prefix, "datetime")) fail_syntax();
    const EdmType type = is_guid ? EdmType::guid : EdmType::date_time;
    return literal(type, parse_value(type, *text), *text);
  }

  Token read_token() {
    take_while([](char letter) { return letter == ' ' || ('\t' <= letter && letter <= '\r'); });
    if (rest_.empty()) return {};
    const char first = rest_.front();
    if (first == '(' || first == ')') {
      rest_.remove_prefix(1);
      return {.kind = first == '(' ? Token::Kind::open : Token::Kind::close};
    }
    if (is_digit(first) || first == '-') return read_number();
    const std::string_view word = take_while(is_name_letter);
    const bool is_keyword = word == "and" || word == "or" || comparator_of(word) != nullptr;
    if (rest_.starts_with('\'') && !is_keyword) return read_quoted(word);
    if (word.empty()) fail_syntax();
    if (word == "null") fail("A filter cannot compare with null, which is never stored.");
    if (word == "true" || word == "false")
      return {.kind = Token::Kind::literal, .value = word == "true"};
    return {.kind = Token::Kind::word, .word = word};
  }

  /// Gives the token that it leaves.
  Token advance() { return std::exchange(token_, read_token()); }

  bool take_word(std::string_view word) {
    const bool there = token_.word == word;
    if (there) advance();
    return there;
  }

  static const Comparator* comparator_of(std::string_view word) {
    const auto* found = std::ranges::find(kComparators, word, &Comparator::word);
    return found == kComparators.end() ? nullptr : found;
  }

  /// Terms joined by `or`, or by `and`, which binds tighter.
  Filter series(Filter::Kind kind, int depth) {
    const bool outer = kind == Filter::Kind::any_of;
    Filter joined{.kind = kind};
    for (bool more = true; more; more = take_word(outer ? "or" : "and"))
      joined.parts.push_back(outer ? series(Filter::Kind::all_of, depth) : term(depth));
    if (joined.parts.size() == 1) return std::move(joined.parts.front());
    return joined;
  }

  Filter term(int depth) {
    if (depth > Filter::kDeepest) fail("Recursion depth exceeded allowed limit.");
    if (take_word("not")) {
      Filter inner = term(depth + 1);
      inner.negated = !inner.negated;
      return inner;
    }
    if (token_.kind != Token::Kind::open) return comparison();
    advance();
    Filter inner = series(Filter::Kind::any_of, depth + 1);
    if (token_.kind != Token::Kind::close) fail_syntax();
    advance();
    return inner;
  }

  Token operand() {
    if (token_.kind != Token::Kind::word && token_.kind != Token::Kind::literal) fail_syntax();
    Token taken = advance();
    if (taken.kind == Token::Kind::word && token_.kind == Token::Kind::open)
      fail_unsupported("A filter has no functions, such as " + cited(taken.word) + ".");
    return taken;
  }

  Filter comparison() {
    Token left = operand();
    const Comparator* comparator = comparator_of(token_.word);
    if (comparator == nullptr) {
      // A Boolean may stand alone.
      if (left.kind == Token::Kind::word) return compare(left.word, Filter::equal, true);
      if (type_of(left.value) != EdmType::boolean) fail_syntax();
      return {.negated = !std::get<bool>(left.value)};
    }
    advance();
    Token right = operand();
    if (left.kind == right.kind) fail_unsupported("A comparison needs a property and a literal.");
    return left.kind == Token::Kind::word
               ? compare(left.word, comparator->outcomes, std::move(right.value))
               : compare(right.word, comparator->mirrored, std::move(left.value));
  }

  static Filter compare(std::string_view name, std::uint8_t outcomes, PropertyValue value) {
    constexpr std::array kSystemNames{kPartitionKey, kRowKey, kTimestamp};
    const auto field =
        static_cast<Filter::Field>(std::ranges::find(kSystemNames, name) - kSystemNames.begin());
    const EdmType own = field == Filter::Field::timestamp ? EdmType::date_time : EdmType::string;
    if (field != Filter::Field::property && type_of(value) != own) {
      fail("The property " + cited(name) + " cannot be compared with an " +
           std::string(kEdmTypeNames.at(value.index())) + ".");
    }
    return {.kind = Filter::Kind::comparison,
            .field = field,
            .property = std::string(name),
            .outcomes = outcomes,
            .literal = std::move(value)};
  }

  std::string_view text_;
  std::string_view rest_;
  Token token_;
};

}  // namespace

Result<Filter> Filter::parse(std::string_view text) {
  if (text.size() > kLongest) return invalid_input("A filter has at most 32,768 bytes.");
  try {
    return Parser(text).whole();
  } catch (const CallFailed& failure) {
    return failure.error();
  }
}

}  // namespace lazuli
