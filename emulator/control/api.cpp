#include "emulator/control/api.hpp"

#include "base/text/json_text.hpp"
#include "base/text/text_table.hpp"
#include "emulator/control/access.hpp"
#include "emulator/control/endpoint.hpp"

namespace lazuli::control {
namespace {

constexpr std::string_view kPageFolder = "pages/";

std::vector<Endpoint> all_endpoints() {
  std::vector<Endpoint> all;
  for (const std::span group : {setting_endpoints(), traffic_endpoints(), account_endpoints(),
                                queue_endpoints(), repair_endpoints(), blob_endpoints(),
                                blob_detail_endpoints(), table_endpoints(), page_endpoints()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

void write_json(http::Response& response, int status, const boost::json::value& document) {
  response.status = status;
  response.add("Content-Type", "application/json");
  response.body = json_text(document);
}

void refuse(http::Response& response, int status, std::string_view reason,
            std::string_view code = {}) {
  boost::json::object refusal{{"error", reason}};
  if (!code.empty()) refusal["code"] = code;
  response.clear();
  write_json(response, status, refusal);
}

/// Null once it has answered 405.
const Endpoint* find_endpoint(std::string_view path, http::Exchange& exchange) {
  static const std::vector<Endpoint> kEndpoints = all_endpoints();
  Words paths;
  std::string methods;
  for (const Endpoint& endpoint : kEndpoints) {
    if (!endpoint.path.empty() && std::ranges::count(paths, endpoint.path) == 0)
      paths.push_back(endpoint.path);
    if (endpoint.path != path) continue;
    if (endpoint.method == exchange.request.method) return &endpoint;
    methods.append(methods.empty() ? "" : ", ").append(endpoint.method);
  }
  if (methods.empty()) throw NotFound("the control API has no such path; " + suggest(path, paths));
  refuse(exchange.response, 405, "this path takes " + methods);
  exchange.response.add("Allow", methods);
  return nullptr;
}

/// `query` comes with the keys of a body that stands in for parameters.
Node read_query(const http::Url& url, const Endpoint& endpoint, Node query) {
  for (const http::Parameter& parameter : url.query) {
    query.children.push_back(
        {.kind = Node::Kind::scalar, .key = parameter.name, .scalar = parameter.value});
  }
  Words known = split_list(endpoint.parameters);
  known.insert(known.end(), {"account", "token"});
  query.allow(known);
  return query;
}

}  // namespace

std::shared_ptr<Account> Call::account() const {
  const std::string name = query.text("account", site.emulator->account().name());
  std::shared_ptr<Account> found = site.emulator->find_account(name);
  if (found == nullptr) throw NotFound("there is no account '" + name + "'");
  return found;
}

void Call::answer(const boost::json::value& document, int status) const {
  write_json(exchange.response, status, document);
}

void Call::answer_text(std::string_view content_type, std::string text) const {
  exchange.response.add("Content-Type", content_type);
  exchange.response.body = std::move(text);
}

Task<> Api::dispatch(http::Exchange& exchange) {
  co_await exchange.change_lane(Site::kLane);
  const auto url = http::Url::parse(exchange.request.target);
  if (!url) throw InputError("the URL has a broken percent escape");
  std::string_view path = url->path.substr(kPrefix.size());
  if (path.starts_with('/')) path.remove_prefix(1);
  const auto refusal = check_access(exchange.request, *url, token_, path.empty());
  const bool lacks_token = refusal && refusal->status == 401;
  if (path.starts_with(kPageFolder) && (!refusal || lacks_token)) {
    write_page_file(exchange.response, path.substr(kPageFolder.size()));
    exchange.response.unlogged = true;
    co_return;
  }
  if (path.empty() && lacks_token) {
    write_page_file(exchange.response, "index.html");  // It asks for the token.
    exchange.response.status = refusal->status;
    co_return;
  }
  if (refusal && path != "health") {
    refuse(exchange.response, refusal->status, refusal->reason);
    co_return;
  }
  const Endpoint* endpoint = find_endpoint(path, exchange);
  if (endpoint == nullptr) co_return;
  Node body;
  // A PUT's body is content, which its endpoint streams.
  if (endpoint->method != "PUT") {
    const http::BodyState state = co_await exchange.read_body(endpoint->largest_body);
    if (state != http::BodyState::complete)
      throw InputError("the body must be whole, and at most " +
                       size_text(static_cast<double>(endpoint->largest_body)));
    body = Node::from_json(exchange.request.body);
  }
  // A DELETE that ignored the name in its body would remove everything.
  Node parameters = endpoint->method == "POST" ? Node() : std::exchange(body, {});
  Call call{.site = site_,
            .exchange = exchange,
            .query = read_query(*url, *endpoint, std::move(parameters)),
            .body = std::move(body)};
  co_await endpoint->serve(call);
}

Task<> Api::serve(http::Exchange& exchange) {
  http::Response& response = exchange.response;
  try {
    co_await dispatch(exchange);
  } catch (const InputError& cause) {
    refuse(response, 400, cause.what());
  } catch (const NotFound& cause) {
    refuse(response, 404, cause.what());
  } catch (const CallFailed& cause) {
    refuse(response, cause.error().status, cause.what(), cause.error().code);
  } catch (const std::exception& cause) {
    refuse(response, 500, cause.what());
  }
  // An open dashboard asks several times a second.
  if (exchange.request.method == "GET" && exchange.request.find("x-lazuli-refresh") != nullptr)
    response.unlogged = true;
  response.add("Cache-Control", "no-store");
  response.add("X-Content-Type-Options", "nosniff");
  response.add("Cross-Origin-Resource-Policy", "same-origin");
}

}  // namespace lazuli::control
