#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/crypto.hpp"
#include "lazuli/account.hpp"

namespace lazuli {

/// An account's keys, prepared for checking signatures. Safe from any thread.
class Keys {
 public:
  /// Throws `InputError` if there is none, or one is not base64.
  explicit Keys(std::vector<AccountKey> keys);

  [[nodiscard]] const std::vector<AccountKey>& all() const { return keys_; }
  /// The key under which `signature`, in base64, is the HMAC of `text`; null if none.
  [[nodiscard]] const AccountKey* signer_of(std::string_view text,
                                            std::string_view signature) const;

  /// A secret that follows from the first key and `purpose`, in base64.
  [[nodiscard]] std::string derive(std::string_view purpose) const;

 private:
  /// A client sends one SAS, or within a second one signed head, over and over.
  struct Remembering {
    Signer signer;
    std::string text{};
    std::string signature{};
  };

  /// Needs the lock.
  const std::string& sign(std::size_t index, std::string_view text) const;

  std::vector<AccountKey> keys_;
  mutable std::mutex mutex_;
  /// Made on first use, since an account in process may never need them.
  mutable std::vector<Remembering> signers_;
};

}  // namespace lazuli
