#include "emulator/rest/blob/copy_source.hpp"

#include "emulator/blob/layout.hpp"
#include "emulator/blob/limits.hpp"
#include "emulator/rest/auth/bearer.hpp"
#include "emulator/rest/auth/sas.hpp"
#include "emulator/rest/blob/blob_headers.hpp"
#include "emulator/rest/blob/checksums.hpp"
#include "emulator/rest/pipeline/intake.hpp"
#include "emulator/rest/pipeline/turns.hpp"

namespace lazuli::rest {
namespace {

constexpr std::string_view kHeader = "x-ms-copy-source";

/// How Azure passes on the answer of the source.
Error cannot_verify(const Error& cause) {
  Error error = Error(errors::kCannotVerifyCopySource)
                    .with("CopySourceStatusCode", std::to_string(cause.status))
                    .with("CopySourceErrorCode", cause.code)
                    .with("CopySourceErrorMessage", cause.message);
  error.status = cause.status;
  error.message = cause.message;
  error.details.insert(error.details.end(), cause.details.begin(), cause.details.end());
  return error;
}

/// `host:port`, in one spelling for all that lead to the same server.
std::string server_of(const Site& site, std::string_view authority, bool secure) {
  const std::string lower = to_lower(authority);
  const std::size_t colon = lower.ends_with(']') ? std::string::npos : lower.rfind(':');
  std::string host = lower.substr(0, colon);
  if (host == "127.0.0.1" || host == "[::1]" || host == "0.0.0.0" || host.ends_with(".localhost"))
    host = "localhost";
  host.erase(0, account_in_host(site, host).size());
  if (colon != std::string::npos) return host + lower.substr(colon);
  return host + (secure ? ":443" : ":80");
}

/// The request's own `Host` stands for a mapped port or an alias, which the server cannot know.
bool is_this_server(const Call& call, std::string_view authority, bool secure) {
  // `az` writes a source in the same account so, whatever its endpoint. Any other account's name
  // could be a real one's too.
  if (call.account->name() == kDevelopmentAccount &&
      equal_ignoring_case(authority, std::string(kDevelopmentAccount) + ".blob.core.windows.net")) {
    return true;
  }
  const Site& site = *call.site;
  const std::string server = server_of(site, authority, secure);
  if (server == server_of(site, call.request.header("host"), secure)) return true;
  return site.blob_url != nullptr &&
         server == server_of(site, site.blob_url->substr(site.blob_url->rfind('/') + 1), secure);
}

Result<> find_source(const Call& call, Target& source) {
  const std::string_view url = call.request.header(kHeader);
  const auto [scheme, rest] = cut(url, ':');
  const bool absolute = (scheme == "http" || scheme == "https") && rest.starts_with("//");
  const std::size_t path = absolute ? url.find('/', scheme.size() + 3) : 0;
  if (path == std::string_view::npos || url.size() > 4096 ||
      (!absolute && call.version >= kCopyIdVersion)) {
    return invalid_header(kHeader, source_url(call));
  }
  const std::string_view host = absolute ? cut(rest.substr(2), '/').first : std::string_view();
  if (absolute && !is_this_server(call, host, scheme == "https")) {
    return cannot_verify(
        Error(errors::kResourceNotFound)
            .with("Reason", "Lazuli copies only from its own accounts, and " + std::string(host) +
                                " is neither its address nor the Host of this request."));
  }
  if (!read_address(source, *call.site, account_in_host(*call.site, host), url.substr(path)))
    return invalid_header(kHeader, source_url(call));
  if (source.account == nullptr) {
    return cannot_verify(Error(errors::kResourceNotFound)
                             .with("Reason", "Lazuli copies only from its own accounts."));
  }
  if (source.level != Level::item) return invalid_header(kHeader, source_url(call));
  return Done{};
}

/// Whether the request's own credential stands for the source too.
bool shares_grant(const Call& call, const Target& source, const Route& route) {
  if (source.account != call.account || source.url.find("sig") != nullptr) return false;
  const bool is_sas =
      call.grant.kind == Grant::Kind::account_sas || call.grant.kind == Grant::Kind::service_sas;
  if ((is_sas || route.match.variant != Variant::copy) && !call.site->loose) return false;
  if (!call.grant.permits("r")) return false;
  return call.grant.kind != Grant::Kind::service_sas ||
         (call.grant.covers_container && source.resource == call.resource);
}

Result<Grant> source_grant(const Call& call, const Target& source) {
  const bool secure = call.request.header(kHeader).starts_with("https:");
  if (source.url.find("sig") != nullptr) {
    if (!source.url.get("sduoid").empty()) return errors::kAuthorizationFailure;
    return verify_sas(source, call.request, secure);
  }
  const auto [scheme, token] = cut(call.request.header("x-ms-copy-source-authorization"), ' ');
  if (scheme == "Bearer") return verify_bearer(token, source, *call.site, secure);
  return Grant{};
}

Result<> check_access(const Call& call, const Target& source, const Grant& grant) {
  if (Result<> permitted = authorize(grant, source, Operation::get_blob, call.version); !permitted)
    return permitted;
  const bool reads_tags =
      !call.request.header("x-ms-source-if-tags").empty() ||
      equal_ignoring_case(call.request.header("x-ms-copy-source-tag-option"), "copy");
  if (reads_tags && !grant.permits("t")) return errors::kAuthorizationPermissionMismatch;
  return Done{};
}

ResultOf<GetBlob> read_source(Call& call, const Target& source, const Route& route) {
  const bool shared = shares_grant(call, source, route);
  const Result<Grant> grant = shared ? call.grant : source_grant(call, source);
  const Result<> permitted = grant ? check_access(call, source, *grant) : grant.error();
  if (!permitted) return cannot_verify(permitted.error());

  const bool whole = route.body == Body::none;
  const GetBlob get{
      .container = source.resource,
      .blob = source.item,
      .range = whole ? std::nullopt : read_range(call, "x-ms-source-range"),
      .conditions = {.if_match = call.header("x-ms-source-if-match"),
                     .if_none_match = call.header("x-ms-source-if-none-match"),
                     .if_modified_since = call.date_header("x-ms-source-if-modified-since"),
                     .if_unmodified_since = call.date_header("x-ms-source-if-unmodified-since"),
                     .if_tags = call.header("x-ms-source-if-tags"),
                     .lease_id = call.header("x-ms-source-lease-id")},
      .which = read_instance(call, source.url),
      .with_layout = whole};
  auto blob = source.account->call(get, kUncounted);
  if (blob) return blob;
  if (route.match.variant == Variant::copy && blob.is(errors::kConditionNotMet))
    return errors::kSourceConditionNotMet;
  return route.match.variant == Variant::copy && shared ? blob.error()
                                                        : cannot_verify(blob.error());
}

Result<> check_source(const Call& call, const Route& route, const GetBlob::Reply& blob) {
  if (route.match.variant == Variant::from_url) {
    const std::uint64_t limit = limit_of(call, route.body);
    return blob.content.size() > limit ? Result<>(body_too_large(limit)) : Done{};
  }
  if (route.match.variant == Variant::copy) return Done{};
  if (blob.properties.type != BlobType::block) return errors::kInvalidSourceBlobType;
  if (blob.properties.archived()) return cannot_verify(errors::kBlobArchived);
  if (blob.content.size() <= kMaxSynchronousCopy) return Done{};
  Error error(errors::kCannotVerifyCopySource);
  error.status = 409;
  error.message =
      "The source request body for synchronous copy is too large and exceeds the maximum "
      "permissible limit (256MB).";
  return error;
}

/// A long read ends when nobody waits for it any more.
void while_wanted(const Content& content, const http::Exchange& exchange, const http::Sink& sink) {
  constexpr std::uint64_t kLongRead = std::uint64_t{16} << 20;
  content.for_each_part([&](std::string_view part) {
    if (content.size() > kLongRead) exchange.require_client();
    sink(part);
  });
}

// These put the same bytes in `account`'s own keeping, here so that its lock is not held meanwhile.

Content bring_into(const Gate& account, const Content& content, const http::Exchange& exchange) {
  const std::unique_ptr<PieceWriter> writer = account.open_writer(content.size());
  while_wanted(content, exchange, [&](std::string_view part) { writer->write(part); });
  return Content(writer->finish());
}

Layout bring_into(const Gate& account, const Layout& layout, const http::Exchange& exchange) {
  std::vector<Span> spans = spans_of(layout);
  Content written;
  for (Span& span : spans) {
    const Content content = content_of(span);
    span.piece_offset = written.size();
    written.append(content);
  }
  const PiecePtr piece = span_of(bring_into(account, written, exchange)).piece;
  for (Span& span : spans) {
    if (span.piece != nullptr) span.piece = piece;
  }
  return Layout(std::move(spans));
}

}  // namespace

std::string source_url(const Call& call) {
  const auto [address, query] = cut(call.request.header(kHeader), '?');
  std::string url(address);
  for (const std::string_view parameter : split_list(query, '&')) {
    if (equal_ignoring_case(http::percent_decode(cut(parameter, '=').first).value_or(""), "sig"))
      continue;
    url.append(url.size() == address.size() ? "?" : "&").append(parameter);
  }
  return url;
}

Task<> take_source(http::Exchange& exchange, Call& call, const Route& route) {
  if (call.request.content_length.value_or(0) != 0)
    call.fail(invalid_header("Content-Length", call.request.header("content-length")));
  Target source(Service::blob);
  const Result<> found = find_source(call, source);
  if (found) co_await take_turn_alone(exchange, *source.account, Service::blob, source.resource);
  auto blob = found ? read_source(call, source, route) : found.error();
  if (const Result<> fit = blob ? check_source(call, route, *blob) : blob.error(); !fit)
    call.fail(fit.error());
  if (call.error) co_return;

  const bool hashed = route.match.variant != Variant::copy;
  const bool of_pages = blob->properties.type == BlobType::page;
  const bool foreign = source.account != call.account;
  Digests digests(call, true,
                  {.md5 = "x-ms-source-content-md5", .crc64 = "x-ms-source-content-crc64"});
  const std::function<void()> take_in = [&] {
    if (hashed)
      while_wanted(blob->content, exchange, [&](std::string_view part) { digests.add(part); });
    if (route.match.variant != Variant::from_url) {
      if (foreign) blob->layout = bring_into(*call.account, blob->layout, exchange);
    } else if (foreign || of_pages || blob->content.extents().size() > 1) {
      blob->content =
          bring_into(*call.account, blob->content, exchange);  // One write is one piece.
    }
  };
  co_await exchange.work_on(hashed || foreign ? blob->content.size() : 0, take_in);
  if (hashed) digests.finish(call);
  call.upload = blob->content;
  call.source = std::make_unique<GetBlob::Reply>(*std::move(blob));
}

}  // namespace lazuli::rest
