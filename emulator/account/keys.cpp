#include "emulator/account/keys.hpp"

#include "lazuli/result.hpp"

namespace lazuli {

AccountKey AccountKey::generate(std::string client) {
  return {.base64 = to_base64(random_bytes(64)), .client = std::move(client)};
}

Keys::Keys(std::vector<AccountKey> keys) : keys_(std::move(keys)) {
  if (keys_.empty()) throw InputError("an account needs a key");
  for (const AccountKey& key : keys_) {
    if (from_base64(key.base64).value_or("").empty())
      throw InputError("an account's key must be base64");
  }
}

const std::string& Keys::sign(std::size_t index, std::string_view text) const {
  while (signers_.size() <= index)
    signers_.push_back({.signer = Signer(from_base64(keys_[signers_.size()].base64).value_or(""))});
  Remembering& last = signers_[index];
  if (last.signature.empty() || last.text != text) {
    std::string signature = last.signer.sign(text);
    last.text = text;
    last.signature = std::move(signature);
  }
  return last.signature;
}

const AccountKey* Keys::signer_of(std::string_view text, std::string_view signature) const {
  const std::scoped_lock lock(mutex_);
  for (std::size_t index = 0; index < keys_.size(); ++index) {
    if (same_secret(signature, sign(index, text))) return &keys_[index];
  }
  return nullptr;
}

// A digest has no line break and every string to sign has several, so this is never a signature.
std::string Keys::derive(std::string_view purpose) const {
  const std::scoped_lock lock(mutex_);
  return sign(0, sha256_of(purpose));
}

}  // namespace lazuli
