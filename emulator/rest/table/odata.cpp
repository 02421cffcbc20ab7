#include "emulator/rest/table/odata.hpp"

#include <algorithm>
#include <array>

#include "base/crypto.hpp"

namespace lazuli::rest {
namespace {

constexpr ApiVersion kJsonVersion{2013'08'15};

/// By `MetadataLevel`.
constexpr auto kContentTypes = std::to_array<std::string_view>(
    {"application/json;odata=nometadata;streaming=true;charset=utf-8",
     "application/json;odata=minimalmetadata;streaming=true;charset=utf-8",
     "application/json;odata=fullmetadata;streaming=true;charset=utf-8"});

bool mentions(std::string_view text, std::string_view word) {
  std::uint8_t capitals = 0;
  for (const char letter : text) capitals |= static_cast<std::uint8_t>(letter != to_lower(letter));
  return (capitals == 0 ? text.find(word) : to_lower(text).find(word)) != std::string_view::npos;
}

std::string_view format_of(const Call& call) {
  const std::string* format = call.url.find("$format");
  return format != nullptr ? *format : call.request.header("accept");
}

void add_content_type(Call& call) {
  call.response.add("Content-Type", kContentTypes.at(static_cast<std::size_t>(level_of(call))));
}

void add_preference(Call& call) {
  const std::string_view prefer = call.request.header("prefer");
  for (const std::string_view known : {"return-no-content", "return-content"}) {
    if (equal_ignoring_case(prefer, known)) call.response.add("Preference-Applied", known);
  }
}

/// The body has no place for details, so they follow Azure's own lines.
std::string message_of(const Error& error, std::string_view stamp) {
  std::string message = error.message + std::string(stamp);
  for (const auto& [name, value] : error.details) {
    if (name != "Index") message.append("\n").append(name).append(":").append(value);
  }
  return valid_utf8(message);
}

/// Pairs of a letter of base64 and the one in its place, which needs no escape in a URL.
constexpr std::string_view kUrlLetters = "+*/_=-";

}  // namespace

void require_json(Call& call, bool gets_body) {
  const std::string_view format = format_of(call);
  const std::string_view type = call.request.header("content-type");
  const bool asks_json = mentions(format, "json");
  if ((!asks_json && (gets_body || mentions(format, "atom"))) ||
      (!call.request.body.empty() && mentions(type, "xml"))) {
    call.fail(Error(errors::kAtomFormatNotSupported)
                  .with("Reason", "Send JSON, and ask for it with Accept: application/json."));
  } else if (gets_body && mentions(format, "verbose")) {
    call.fail(errors::kJsonVerboseFormatNotSupported);
  } else if (asks_json && call.version_named && call.version < kJsonVersion) {
    call.fail(errors::kJsonFormatNotSupported);
  }
}

MetadataLevel level_of(const Call& call) {
  const std::string_view format = format_of(call);
  if (mentions(format, "nometadata")) return MetadataLevel::none;
  return mentions(format, "fullmetadata") ? MetadataLevel::full : MetadataLevel::minimal;
}

std::string endpoint_of(const Call& call) {
  const std::string_view host = call.request.header("host");
  std::string url;
  url.reserve(192);  // With room for the link that usually follows.
  const std::string_view below = call.secondary ? "-secondary/" : "/";
  append_all(url, call.request.secure ? "https://" : "http://",
             is_xml_text(host) ? host : "localhost", "/",
             call.account_in_path ? call.account_name : "", call.account_in_path ? below : "");
  return url;
}

void start_json(Call& call, std::string_view fragment) {
  add_content_type(call);
  std::string& out = call.response.body += '{';
  if (level_of(call) != MetadataLevel::none)
    append_member(out, "odata.metadata", endpoint_of(call).append("$metadata#").append(fragment));
}

bool wants_content(const Call& call) {
  return !equal_ignoring_case(call.request.header("prefer"), "return-no-content");
}

bool write_created(Call& call, std::string_view location) {
  const bool with_content = wants_content(call);
  call.response.status = with_content ? 201 : 204;
  add_preference(call);
  call.response.add("Location", location);
  if (!with_content) call.response.add("DataServiceId", location);
  return with_content;
}

void check_query_options(Call& call) {
  constexpr auto kKnown =
      std::to_array<std::string_view>({"$filter", "$select", "$top", "$format"});
  for (const http::Parameter& option : call.url.query) {
    if (option.name.starts_with('$') && std::ranges::find(kKnown, option.name) == kKnown.end())
      call.fail(Error(errors::kNotImplemented).with("QueryParameterName", option.name));
  }
}

std::int64_t read_top(Call& call) {
  const std::string_view text = call.url.get("$top");
  const auto top = text.empty() ? kLargestTablePage : parse_number<std::int64_t>(trim(text));
  if (!top) call.fail(invalid_input("The value " + cited(text) + " of $top is not a number."));
  return top.value_or(0);
}

// As Azure's tokens are: `1!`, a length, `!` and base64.
void write_continuation(Call& call, std::string_view name, std::string_view position) {
  std::string text = to_base64(position);
  for (std::size_t pair = 0; pair < kUrlLetters.size(); pair += 2)
    std::ranges::replace(text, kUrlLetters[pair], kUrlLetters[pair + 1]);
  call.response.add("x-ms-continuation-" + std::string(name),
                    "1!" + std::to_string(text.size()) + "!" + text);
}

std::optional<std::string> read_continuation(Call& call, std::string_view name) {
  const std::string_view token = call.url.get(to_lower(name));
  if (token.empty()) return std::nullopt;
  const auto [form, rest] = cut(token, '!');
  const auto [length, letters] = cut(rest, '!');
  std::string text(letters);
  for (std::size_t pair = 0; pair < kUrlLetters.size(); pair += 2)
    std::ranges::replace(text, kUrlLetters[pair + 1], kUrlLetters[pair]);
  std::optional<std::string> position = from_base64(text);
  if (form != "1" || parse_number<std::size_t>(length) != text.size() || !position)
    call.fail(invalid_input(std::string(name) + " is not a token that the service gave."));
  return position;
}

void write_json_error(Call& call, const Error& error, std::string_view stamp) {
  if (call.request.method == "POST") add_preference(call);
  add_content_type(call);
  std::string& out = call.response.body = R"({"odata.error":{)";
  append_member(out, "code", error.code);
  append_json_string(out += R"("message":{"lang":"en-US","value":)", message_of(error, stamp));
  out += "}}}";
}

void write_odata_error(Call& call, const Error& error, std::string_view stamp) {
  if (mentions(format_of(call), "json")) {
    write_json_error(call, error, stamp);
    return;
  }
  // The calls that are not OData's put a prefix before each name.
  const std::string prefix = call.url.find("comp") != nullptr ? "m:" : "";
  XmlNode root = call.write_xml((prefix + "error").c_str());
  root.append_attribute(prefix.empty() ? "xmlns" : "xmlns:m") =
      "http://schemas.microsoft.com/ado/2007/08/dataservices/metadata";
  add_element(root, (prefix + "code").c_str(), error.code);
  add_element(root, (prefix + "message").c_str(), message_of(error, stamp))
      .append_attribute("xml:lang") = "en-US";
}

void add_odata_headers(Call& call) {
  call.response.headers += "X-Content-Type-Options: nosniff\r\nCache-Control: no-cache\r\n";
}

}  // namespace lazuli::rest
