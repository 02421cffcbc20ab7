#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/http/url.hpp"
#include "emulator/account/gate.hpp"

namespace lazuli::rest {

/// What the requests to one server share.
struct Site {
  /// Gives null if there is no account of that name.
  std::function<std::shared_ptr<Gate>(std::string_view name)> find_account;
  /// Ignores what is not implemented, where it would otherwise be refused.
  bool loose = false;
  /// Takes bearer tokens on their claims alone.
  bool oauth = false;
  /// Lets the first label of a host name be the account.
  bool host_style = true;
  /// Where the Blob service listens, as `http://127.0.0.1:10000`.
  const std::string* blob_url = nullptr;
};

/// How deep into an account a path points.
enum class Level : std::uint8_t {
  service,
  resource,
  messages,
  item,
  /// The Table service's list of tables, one entry of that list, and its address for batches.
  catalogue,
  catalogue_entry,
  batch
};

/// What a URL points at: a request's own, or its copy source.
struct Target {
  explicit Target(Service service) : service(service) {}

  Service service;
  http::Url url;
  /// Null if there is none of the name.
  std::shared_ptr<Gate> account;
  std::string_view account_name;
  bool secondary = false;
  bool account_in_path = true;
  Level level = Level::service;
  /// The queue, container or table.
  std::string resource;
  /// The message's id, the blob's name or the entity's partition key.
  std::string item;
  std::string row_key;
};

Error invalid_uri(std::string_view path);

/// The first label of `host` if it names an account; else empty, and the path names the account.
std::string_view account_in_host(const Site& site, std::string_view host);

/// Likewise for a part of `batch`, which is always of the same account.
std::string_view account_of_part(std::string_view path, const Target& batch);

/// Fills `target` from a path and query. `account` is empty if the path begins with one. A
/// target that has an account already keeps it.
Result<> read_address(Target& target, const Site& site, std::string_view account,
                      std::string_view text);

}  // namespace lazuli::rest
