#include "emulator/rest/frontend.hpp"

#include "emulator/rest/blob_headers.hpp"
#include "emulator/rest/envelope.hpp"
#include "emulator/rest/intake.hpp"
#include "emulator/rest/link_faults.hpp"
#include "emulator/rest/routing.hpp"
#include "emulator/rest/shared_key.hpp"

namespace lazuli::rest {
namespace {

Result<> read_version(Call& call) {
  const http::Header* header = call.request.find("x-ms-version");
  if (header == nullptr) return Done{};
  const auto version = ApiVersion::parse(header->value);
  if (!version) return invalid_header("x-ms-version", header->value);
  call.version = *version;
  return Done{};
}

Error refuse_anonymous(const Call& call) {
  if (call.url.find("sig") != nullptr) {
    return authentication_failed("Shared access signatures are not supported; use Shared Key.");
  }
  if (call.request.find("x-ms-version") != nullptr && call.version >= ApiVersion{2019'12'12}) {
    return errors::kNoAuthenticationInformation;
  }
  if (call.service == Service::blob) return errors::kResourceNotFound;
  return authentication_failed("The request has no Authorization header.");
}

Result<> check_allowed(Call& call, const OperationInfo& operation) {
  if (call.version < operation.since) {
    return invalid_header("x-ms-version", call.request.header("x-ms-version"))
        .with("Reason", std::string(operation.name) + " needs a later version.");
  }
  if (call.secondary && operation.effect == Effect::writes) {
    return errors::kInsufficientAccountPermissions;
  }
  // Any length will do, since no call takes long.
  if (call.number_parameter("timeout").value_or(0) < 0) {
    return invalid_parameter("timeout", call.url.get("timeout"), "It cannot be negative.");
  }
  if (call.error) return *call.error;
  return call.service == Service::blob ? check_blob_features(call) : Done{};
}

Task<> hash_response(http::Exchange& exchange) {
  http::Response& response = exchange.response;
  const std::function<void()> hash = [&] {
    response.add("Content-MD5", md5_of(response.content.bytes()));
  };
  co_await exchange.offload(hash);
}

Operation unknown_operation(Service service) {
  return service == Service::queue ? Operation::unknown_queue_request
                                   : Operation::unknown_blob_request;
}

Result<> authenticate(Call& call) {
  if (call.request.find("authorization") == nullptr) return refuse_anonymous(call);
  if (call.request.find("x-ms-version") == nullptr) return missing_header("x-ms-version");
  const Signed subject{.request = call.request,
                       .url = call.url,
                       .account = call.account_name,
                       .version = call.version};
  // By real time, so that moving the account's clock locks nobody out.
  const auto key = verify_shared_key(subject, call.account->keys(), real_now());
  if (!key) return key.error();
  call.authenticated = true;
  if (!(*key)->client.empty()) call.client = (*key)->client;
  return Done{};
}

}  // namespace

Frontend::Frontend(FindAccount find_account)
    : find_account_(std::move(find_account)), request_ids_(fresh_seed()) {}

Result<> Frontend::admit(Call& call, const Route*& route) {
  if (!call.request.malformed.empty()) {
    return Error(errors::kInvalidInput).with("Reason", call.request.malformed);
  }
  const Result<> addressed = read_address(call);
  call.account = find_account_(call.account_name);
  // SDKs put the application's id, if it has one, first.
  call.client = cut(call.request.header("user-agent"), ' ').first.substr(0, 100);
  const Result<const Route*> found = addressed ? find_route(call) : addressed.error();
  if (found) route = *found;
  if (Result<> valid = read_version(call); !valid) return valid;
  if (call.account == nullptr) {
    if (!addressed) return addressed;
    return authentication_failed("There is no account '" + std::string(call.account_name) +
                                 "'. The account is the first segment of the path.");
  }
  if (route == nullptr || route->operation != Operation::queue_preflight) {
    if (Result<> known = authenticate(call); !known) return addressed ? known : addressed;
  }
  if (call.url.get("comp") == "userdelegationkey") {
    return authentication_failed("Only authentication scheme Bearer is supported");
  }
  if (!found) return found.error();
  return check_allowed(call, info((*found)->operation));
}

Task<> Frontend::serve(http::Exchange& exchange, Service service) {
  Call call(exchange, service);
  const Route* route = nullptr;
  try {
    if (const Result<> admitted = admit(call, route); !admitted) call.fail(admitted.error());
    if (!call.error && route->body != Body::none) co_await take_body(exchange, call, route->body);
    if (!call.error && call.account->disturbed())
      co_await meet_faults(exchange, call, route->operation);
    if (!call.error) route->serve(call);
    if (call.batch != nullptr) {
      co_await exchange.yield();  // The requests that are ready now share this one's commit.
      const Result<> stored = call.account->settle(call.batch);
      if (!stored) call.error = stored.error();
    }
    if (!call.error && call.hash_response) co_await hash_response(exchange);
  } catch (const std::exception& cause) {
    call.error = internal_error(cause.what());
  }
  if (call.error && !call.counted && call.account != nullptr) {
    call.account->count_refusal(
        call.head(route != nullptr ? route->operation : unknown_operation(service)), *call.error,
        call.authenticated);
  }
  seal_response(call, Guid::draw(request_ids_));
  if (call.disturbance != nullptr) impair_response(call);
}

}  // namespace lazuli::rest
