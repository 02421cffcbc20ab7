#include "emulator/rest/pipeline/target.hpp"

#include "base/text/text.hpp"
#include "emulator/rest/pipeline/protocol.hpp"

namespace lazuli::rest {
namespace {

std::string_view without_secondary(std::string_view account) {
  constexpr std::string_view kSuffix = "-secondary";
  return account.substr(0, account.size() - (account.ends_with(kSuffix) ? kSuffix.size() : 0));
}

}  // namespace

Error invalid_uri(std::string_view path) {
  return Error(errors::kInvalidUri).with("UriPath", path);
}

std::string_view account_in_host(const Site& site, std::string_view host) {
  const auto [label, domain] = cut(host, '.');
  const bool is_address = std::ranges::all_of(
      host, [](char letter) { return is_digit(letter) || letter == '.' || letter == ':'; });
  if (!site.host_style || domain.empty() || is_address) return {};
  return site.find_account(without_secondary(label)) == nullptr ? std::string_view() : label;
}

// Some SDKs put the account in the path of a part, and some leave it out.
std::string_view account_of_part(std::string_view path, const Target& batch) {
  const std::string_view first = cut(cut(path, '/').second, '/').first;
  return batch.account_in_path && first == batch.account_name ? std::string_view()
                                                              : batch.account_name;
}

Result<> read_address(Target& target, const Site& site, std::string_view account,
                      std::string_view text) {
  const auto invalid = [&] { return invalid_uri(cut(text, '?').first); };
  auto url = http::Url::parse(text);
  if (!url || !url->path.starts_with('/')) return invalid();
  target.url = *std::move(url);

  std::string_view below_account = target.url.path.substr(1);
  target.account_in_path = account.empty();
  if (target.account_in_path) std::tie(account, below_account) = cut(below_account, '/');
  if (account.empty() ||
      (account.find('%') != std::string_view::npos && !http::percent_decode(account)))
    return invalid();
  target.account_name = without_secondary(account);
  target.secondary = target.account_name.size() != account.size();
  if (target.account == nullptr) target.account = site.find_account(target.account_name);
  if (below_account.empty()) return Done{};

  const auto path = http::percent_decode(below_account);
  if (!path) return invalid();
  if (*path == "/") return Done{};
  return path->starts_with('/') ? invalid() : protocol_of(target.service).read_path(target, *path);
}

}  // namespace lazuli::rest
