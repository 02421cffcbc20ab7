#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/os/port.hpp"
#include "lazuli/account.hpp"

namespace lazuli::sim {

/// The keys and ports that programs are told. Each is made when its name is first asked for.
class Addresses {
 public:
  const AccountKey& key_of(const std::string& program) {
    const auto [key, is_new] = keys_.try_emplace(program);
    if (is_new) key->second = AccountKey::generate(program);
    return key->second;
  }
  std::uint16_t port_of(const std::string& server) { return ports_[server].number(); }

  [[nodiscard]] std::vector<std::uint16_t> ports() const {
    std::vector<std::uint16_t> numbers;
    numbers.reserve(ports_.size());
    for (const auto& [server, port] : ports_) numbers.push_back(port.number());
    return numbers;
  }

 private:
  std::map<std::string, AccountKey> keys_;
  std::map<std::string, KeptPort> ports_;
};

}  // namespace lazuli::sim
