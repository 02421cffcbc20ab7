#include "emulator/rest/pipeline/admission.hpp"

#include "emulator/rest/auth/bearer.hpp"
#include "emulator/rest/auth/sas.hpp"
#include "emulator/rest/auth/shared_key.hpp"
#include "emulator/rest/pipeline/protocol.hpp"
#include "emulator/rest/pipeline/routing.hpp"

namespace lazuli::rest {
namespace {

/// What Azure answers in when nothing names a version.
constexpr ApiVersion kImplicitVersion{2009'09'19};

Result<> read_version(Call& call, const Call* batch) {
  std::optional<ApiVersion> version;
  if (batch != nullptr) {
    version = batch->version;
  } else if (const http::Header* header = call.request.find("x-ms-version")) {
    version = ApiVersion::parse(header->value);
    if (!version) return invalid_header("x-ms-version", header->value);
  } else if (const std::string* asked = call.url.find("api-version")) {
    version = ApiVersion::parse(*asked);
    if (!version) return invalid_parameter("api-version", *asked, "It is not a version.");
  } else {
    version = ApiVersion::parse(call.url.get("sv"));
    const auto default_version = protocol_of(call.service).default_version;
    if (!version && default_version != nullptr && call.account != nullptr)
      version = default_version(call);
  }
  call.version_named = version.has_value();
  call.version = version.value_or(kImplicitVersion);
  return Done{};
}

Result<Grant> verify_authorization(const Call& call, std::string_view authorization) {
  if (!call.version_named) return missing_header("x-ms-version");
  if (const auto [scheme, token] = cut(authorization, ' '); scheme == "Bearer") {
    if (call.version < ApiVersion{2017'11'09})
      return authentication_failed(
          "Authentication scheme Bearer is not supported in this version.");
    return verify_bearer(token, call, *call.site, call.request.secure);
  }
  const Signed subject{.request = call.request,
                       .url = call.url,
                       .account = call.account_name,
                       .version = call.version,
                       .scheme = protocol_of(call.service).key_scheme};
  // By real time, so that moving the account's clock locks nobody out.
  auto key = verify_shared_key(subject, call.account->keys(), real_now());
  // A program on simulated time dates its calls by the account's clock, which may be behind.
  if (!key && call.account->clock().governs_sas)
    key = verify_shared_key(subject, call.account->keys(), call.account->clock().now);
  if (!key) return key.error();
  return Grant{.kind = Grant::Kind::key, .client = (*key)->client};
}

Result<Grant> authenticate(const Call& call) {
  const http::Header* authorization = call.request.find("authorization");
  const std::string_view bound_user = call.url.get("sduoid");
  if (authorization != nullptr) {
    auto grant = verify_authorization(call, authorization->value);
    if (!grant || bound_user.empty()) return grant;
    if (grant->user == bound_user) return verify_sas(call, call.request, call.request.secure);
  }
  if (!bound_user.empty())
    return authentication_failed("The SAS needs a token of the user that it names.");
  if (call.url.find("sig") != nullptr) return verify_sas(call, call.request, call.request.secure);
  return Grant{};
}

Result<> check_part(const Call& call, Operation operation, const Call& batch) {
  if (operation != Operation::delete_blob && operation != Operation::set_blob_tier) {
    return Error(errors::kInvalidInput)
        .with("Reason", "A batch takes only Delete Blob and Set Blob Tier.");
  }
  if (!batch.resource.empty() && call.resource != batch.resource) {
    return Error(errors::kInvalidInput)
        .with("Reason", "The part is outside the batch's container.");
  }
  return Done{};
}

Result<> check_allowed(Call& call, const OperationInfo& operation) {
  if (call.version < operation.since) {
    return invalid_header("x-ms-version", call.version.text())
        .with("Reason", std::string(operation.name) + " needs a later version.");
  }
  if (call.secondary && operation.effect == Effect::writes)
    return errors::kInsufficientAccountPermissions;
  // Any length will do, since no call takes long.
  if (call.number_parameter("timeout").value_or(0) < 0) {
    return invalid_parameter("timeout", call.url.get("timeout"), "It cannot be negative.");
  }
  if (call.error) return *call.error;
  const auto check_features = protocol_of(call.service).check_features;
  return check_features != nullptr && !call.site->loose ? check_features(call) : Done{};
}

}  // namespace

Result<> admit(Call& call, const Route*& route, const Call* batch) {
  const http::Request& request = call.request;
  if (!request.malformed.empty())
    return Error(errors::kInvalidInput).with("Reason", request.malformed);
  const std::string_view account = batch != nullptr
                                       ? account_of_part(request.target, *batch)
                                       : account_in_host(*call.site, request.header("host"));
  const Result<> addressed = read_address(call, *call.site, account, request.target);
  // SDKs put the application's id, if it has one, first.
  call.client = batch != nullptr ? batch->client
                                 : cut(request.header("user-agent"), ' ').first.substr(0, 100);
  const Result<const Route*> found = addressed ? find_route(call) : addressed.error();
  if (found) route = *found;
  if (Result<> valid = read_version(call, batch); !valid) return valid;
  if (call.account == nullptr) {
    if (!addressed) return addressed.error();
    return authentication_failed("There is no account '" + std::string(call.account_name) +
                                 "'. The account is the first segment of the path.");
  }
  if (route == nullptr || !is_preflight(route->operation)) {
    auto grant = authenticate(call);
    if (!grant) return addressed ? grant.error() : addressed.error();
    call.grant = *std::move(grant);
    if (!call.grant.client.empty()) call.client = call.grant.client;
    // A program under test is known by its address, whoever made the credential that it shows.
    if (const std::string_view program = call.account->client_at(request.peer); !program.empty())
      call.client = program;
  }
  if (!found) return found.error();
  const Operation operation = (*found)->operation;
  if (is_preflight(operation)) return Done{};
  if (Result<> permitted = protocol_of(call.service).check_permitted(call, operation); !permitted)
    return permitted;
  if (batch != nullptr) {
    if (Result<> fit = check_part(call, operation, *batch); !fit) return fit;
  }
  return check_allowed(call, info(operation));
}

}  // namespace lazuli::rest
