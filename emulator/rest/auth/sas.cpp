#include "emulator/rest/auth/sas.hpp"

#include <fmt/core.h>

#include "base/os/address.hpp"
#include "emulator/rest/auth/sas_text.hpp"
#include "emulator/rest/auth/shared_key.hpp"
#include "emulator/rest/pipeline/protocol.hpp"

namespace lazuli::rest {
namespace {

Result<std::optional<Time>> read_time(const http::Url& url, std::string_view name) {
  if (url.get(name).empty()) return std::optional<Time>();
  const std::optional<Time> time = parse_iso_date(url.get(name));
  if (!time) return malformed_sas(name);
  return time;
}

Result<> check_period(std::string_view what, std::optional<Time> start, Time expiry, Time now) {
  if (start.value_or(now) <= now && now < expiry) return Done{};
  return authentication_failed(fmt::format(
      "Signature not valid in the specified {}time frame: Start [{}] - Expiry [{}] - Current [{}]",
      what, start ? http_date(*start) : "", http_date(expiry), http_date(now)));
}

Result<Delegation> read_delegation(const Target& target) {
  const http::Url& url = target.url;
  const auto start = parse_iso_date(url.get("skt"));
  const auto expiry = parse_iso_date(url.get("ske"));
  if (!start || !expiry) return malformed_sas("skt and ske");
  if (url.get("sks") != name_of(target.service).substr(0, 1)) return malformed_sas("sks");
  return Delegation{.user = url.get("skoid"),
                    .tenant = url.get("sktid"),
                    .start = *start,
                    .expiry = *expiry,
                    .service = url.get("sks"),
                    .version = url.get("skv"),
                    .delegated_tenant = url.get("skdutid")};
}

bool signed_by_delegation(const std::string& key, std::string_view text,
                          std::string_view signature) {
  // A client signs many URLs with one key, and preparing a key costs more than using it.
  thread_local std::string prepared_key;
  thread_local std::optional<Signer> signer;
  if (!signer || prepared_key != key) {
    signer.emplace(from_base64(key).value_or(""));
    prepared_key = key;
  }
  return same_secret(signature, signer->sign(text));
}

/// Gives the client that the signing key stands for.
Result<std::string_view> check_signature(SasKind kind, const Target& target,
                                         const std::string& text, Time now) {
  const Keys& keys = target.account->keys();
  if (kind != SasKind::delegation) {
    if (const AccountKey* key = keys.signer_of(text, target.url.get("sig")))
      return std::string_view(key->client);
  } else if (const auto delegation = read_delegation(target); !delegation) {
    return delegation.error();
  } else if (signed_by_delegation(delegation->key(keys), text, target.url.get("sig"))) {
    const Result<> current = check_period("key ", delegation->start, delegation->expiry, now);
    return current ? Result<std::string_view>(std::string_view()) : current.error();
  }
  return authentication_failed("Signature did not match. String to sign used was " + text);
}

/// The terms in the URL, together with those of the stored policy that it names.
Result<AccessPolicy> read_terms(SasKind kind, const Target& target) {
  const auto start = read_time(target.url, "st");
  if (!start) return start.error();
  const auto expiry = read_time(target.url, "se");
  if (!expiry) return expiry.error();
  AccessPolicy terms{.id = std::string(target.url.get("si")),
                     .start = *start,
                     .expiry = *expiry,
                     .permissions = std::string(target.url.get("sp"))};
  if (terms.id.empty()) return terms;
  if (kind != SasKind::service) return malformed_sas("only a service SAS can name a policy");
  const std::string path = *protocol_of(target.service).sas.signed_path(target);
  const auto stored =
      target.account->stored_policy(target.service, std::string(cut(path, '/').first), terms.id);
  if (!stored)
    return authentication_failed("SAS identifier cannot be found for specified signed identifier");
  if ((terms.start && stored->start) || (terms.expiry && stored->expiry) ||
      (!terms.permissions.empty() && !stored->permissions.empty())) {
    return invalid_parameter(
        "si", terms.id,
        "Access policy fields can be associated with signature or SAS identifier but not both");
  }
  if (stored->start) terms.start = stored->start;
  if (stored->expiry) terms.expiry = stored->expiry;
  terms.permissions += stored->permissions;
  return terms;
}

Result<> check_channel(const Target& target, std::string_view peer, bool secure) {
  const http::Url& url = target.url;
  if (const std::string_view range = url.get("sip"); !range.empty()) {
    const auto [low_text, high_text] = cut(range, '-');
    const auto low = parse_ipv4(low_text);
    const auto high = high_text.empty() ? low : parse_ipv4(high_text);
    if (!low || !high) return malformed_sas("sip");
    const bool is_local = peer == "::1" || !target.account->client_at(peer).empty();
    const auto address = parse_ipv4(is_local ? "127.0.0.1" : peer);
    if (!address || *address < *low || *address > *high) {
      Error error(errors::kAuthorizationSourceIpMismatch);
      error.message.insert(error.message.size() - 1, " " + std::string(peer));
      return std::move(error).with("SourceIP", peer);
    }
  }
  const std::string_view protocols = url.get("spr");
  if (protocols == "https")
    return secure ? Result<>(Done{}) : errors::kAuthorizationProtocolMismatch;
  if (!protocols.empty() && protocols != "https,http" && protocols != "http,https")
    return malformed_sas("spr");
  return Done{};
}

Result<ApiVersion> read_version(SasKind kind, const Target& target) {
  const std::string_view text = target.url.get("sv");
  const std::optional<ApiVersion> sv = text.empty() ? kOldestVersion : ApiVersion::parse(text);
  ApiVersion first = protocol_of(target.service).sas.since;
  if (kind == SasKind::account) first = {2015'04'05};
  if (kind == SasKind::delegation) first = {2018'11'09};
  if (!sv || *sv < first) return malformed_sas("sv");
  return *sv;
}

SasKind kind_of(const http::Url& url) {
  if (url.find("skoid") != nullptr) return SasKind::delegation;
  return url.find("ss") != nullptr || url.find("srt") != nullptr ? SasKind::account
                                                                 : SasKind::service;
}

}  // namespace

std::string Delegation::key(const Keys& keys) const {
  return keys.derive(
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", user, tenant, start.time_since_epoch().count(),
                  expiry.time_since_epoch().count(), service, version, delegated_tenant));
}

Result<Grant> verify_sas(const Target& target, const http::Request& request, bool secure) {
  const http::Url& url = target.url;
  const SasKind kind = kind_of(url);
  const auto sv = read_version(kind, target);
  if (!sv) return sv.error();
  const ClockReading clock = target.account->clock();
  const Time now = clock.governs_sas ? clock.now : real_now();
  const auto text = sas_text(kind, *sv, target, request);
  if (!text) return text.error();
  const auto client = check_signature(kind, target, *text, now);
  if (!client) return client.error();

  const auto read = read_terms(kind, target);
  if (!read) return read.error();
  const AccessPolicy& terms = *read;
  if (!terms.expiry || terms.permissions.empty()) return malformed_sas("se and sp are mandatory");
  if (const Result<> current = check_period("", terms.start, *terms.expiry, now); !current)
    return current.error();
  if (*sv < ApiVersion{2012'02'12} && terms.id.empty() &&
      *terms.expiry - terms.start.value_or(now) > std::chrono::hours{1}) {
    return authentication_failed(
        "Access without signed identifier cannot have time window more than 1 hour");
  }
  if (const Result<> fit = check_channel(target, request.peer, secure); !fit) return fit.error();

  if (kind != SasKind::account) {
    return Grant{.kind = Grant::Kind::service_sas,
                 .permissions = terms.permissions,
                 .covers_container = url.get("sr") == "c",
                 .overrides_headers = *sv >= kOverridesVersion,
                 .client = *client};
  }
  if (url.get("ss").find(name_of(target.service).front()) == std::string_view::npos)
    return errors::kAuthorizationServiceMismatch;
  return Grant{.kind = Grant::Kind::account_sas,
               .permissions = terms.permissions,
               .resource_types = std::string(url.get("srt")),
               .client = *client};
}

}  // namespace lazuli::rest
