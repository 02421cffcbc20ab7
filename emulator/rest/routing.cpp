#include "emulator/rest/routing.hpp"

namespace lazuli::rest {
namespace {

Error invalid_uri(const Call& call) {
  return Error(errors::kInvalidUri).with("UriPath", cut(call.request.target, '?').first);
}

Result<> read_queue_path(Call& call, std::string_view rest) {
  const auto [messages, id] = cut(rest, '/');
  if (!equal_ignoring_case(messages, "messages") || id.find('/') != std::string_view::npos) {
    return invalid_uri(call);
  }
  call.item = to_lower(id);
  call.level = id.empty() ? Level::messages : Level::item;
  return Done{};
}

bool takes_method(const Match& match, std::string_view method) {
  const auto [first, second] = cut(match.methods, ' ');
  return method == first || method == second;
}

}  // namespace

Result<> read_address(Call& call) {
  auto url = Url::parse(call.request.target);
  if (!url || !url->path.starts_with('/')) return invalid_uri(call);
  call.url = *std::move(url);

  const auto [account, below_account] = cut(call.url.path.substr(1), '/');
  if (account.empty() || !percent_decode(account)) return invalid_uri(call);
  constexpr std::string_view kSecondary = "-secondary";
  call.secondary = account.ends_with(kSecondary);
  call.account_name = account.substr(0, account.size() - (call.secondary ? kSecondary.size() : 0));
  if (below_account.empty()) return Done{};

  const auto path = percent_decode(below_account);
  if (!path) return invalid_uri(call);
  const auto [resource, rest] = cut(*path, '/');
  call.resource = resource;
  call.level = Level::resource;
  if (rest.empty()) return Done{};
  if (call.service == Service::queue) return read_queue_path(call, rest);
  call.item = rest;
  std::ranges::replace(call.item, '\\', '/');
  call.level = Level::item;
  return Done{};
}

Result<const Route*> find_route(const Call& call) {
  const std::span routes = call.service == Service::queue ? queue_routes() : blob_routes();
  const std::string_view restype = call.url.get("restype");
  const std::string_view comp = call.url.get("comp");
  const bool peek = call.level == Level::messages && call.request.method == "GET" &&
                    equal_ignoring_case(call.url.get("peekonly"), "true");
  bool other_method = false;
  for (const Route& route : routes) {
    const Match& match = route.match;
    // A preflight asks about any URL, so its route matches on the method alone.
    if (match.methods == "OPTIONS" && call.request.method == "OPTIONS") return &route;
    if (match.methods == "OPTIONS" || match.level != call.level || match.peek != peek ||
        !equal_ignoring_case(match.comp, comp) || !equal_ignoring_case(match.restype, restype)) {
      continue;
    }
    if (takes_method(match, call.request.method)) return &route;
    other_method = true;
  }
  if (other_method) return Error(errors::kUnsupportedHttpVerb).with("Verb", call.request.method);
  if (comp.empty() && restype.empty()) return invalid_uri(call);
  return invalid_parameter(comp.empty() ? "restype" : "comp", comp.empty() ? restype : comp,
                           "Lazuli has no such operation on this resource.");
}

}  // namespace lazuli::rest
