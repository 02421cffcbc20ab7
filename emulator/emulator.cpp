#include "lazuli/emulator.hpp"

#include <fmt/core.h>
#include <map>
#include <thread>

#include "base/text/glob.hpp"
#include "emulator/account/fault_rules.hpp"
#include "emulator/account/gate.hpp"
#include "emulator/core/names.hpp"
#include "emulator/events/courier.hpp"
#include "emulator/store/data_folder.hpp"

namespace lazuli {

struct Emulator::Parts {
  std::shared_ptr<Account> open(const AccountSetup& setup, std::unique_ptr<Journal> journal);
  void add_standing_rules(Account& account) const;

  EmulatorOptions options;
  std::shared_ptr<MemoryBudget> budget = std::make_shared<MemoryBudget>();
  /// Is held to make or drop an account, which waits for the disk, and is taken before `mutex`.
  std::mutex folder_mutex;
  std::unique_ptr<DataFolder> folder;
  std::size_t opened = 0;

  std::mutex mutex;
  std::map<std::string, std::shared_ptr<Account>, std::less<>> accounts;
  /// The rules whose `match.account` has a wildcard.
  std::vector<FaultRule> standing_rules;
  std::int64_t unnamed_rules = 0;
  std::string blob_url;
  /// Started by the first subscription.
  std::unique_ptr<Courier> courier;
};

Emulator::Emulator(const EmulatorOptions& options) : parts_(std::make_unique<Parts>()) {
  Parts& parts = *parts_;
  parts.options = options;
  if (options.max_message_size) parts.options.profile.max_message_size = options.max_message_size;
  if (options.accounts.empty()) throw InputError("an emulator needs an account");
  for (const AccountSetup& setup : options.accounts) check_account_name(setup.name);
  if (options.location) parts.folder = std::make_unique<DataFolder>(*options.location);
  DataFolder* folder = parts.folder.get();
  for (const AccountSetup& setup : options.accounts) {
    if (parts.accounts.contains(setup.name))
      throw InputError("the account '" + setup.name + "' is given twice");
    parts.open(setup,
               folder != nullptr && !setup.in_memory ? folder->open_account(setup.name) : nullptr);
  }
  default_ = parts.accounts.at(options.accounts.front().name);
  if (folder == nullptr) return;
  for (const CreatedAccount& created : folder->created_accounts()) {
    if (parts.accounts.contains(created.name)) {
      throw InputError("the account '" + created.name +
                       "' is given at start, and is also stored in " +
                       (folder->path() / created.folder).string());
    }
    AccountSetup setup{.name = created.name};
    for (const std::string& key : created.keys) setup.keys.push_back({.base64 = key});
    parts.open(setup, folder->open_account(created.folder));
  }
}

// A store that closes waits for the disk, so many close side by side.
Emulator::~Emulator() {
  constexpr std::size_t kMostClosers = 32;
  parts_->courier.reset();
  default_.reset();
  if (parts_->folder == nullptr) return;
  const auto close_all = [&parts = *parts_] {
    for (std::unique_lock lock(parts.mutex); !parts.accounts.empty(); lock.lock()) {
      const auto closing = parts.accounts.extract(parts.accounts.begin());
      lock.unlock();
    }
  };
  std::vector<std::jthread> closers(std::min(parts_->accounts.size() / 4, kMostClosers));
  for (std::jthread& closer : closers) closer = std::jthread(close_all);
  close_all();
}

std::shared_ptr<Account> Emulator::Parts::open(const AccountSetup& setup,
                                               std::unique_ptr<Journal> journal) {
  const auto gate = std::make_shared<Gate>(AccountOptions{.name = setup.name,
                                                          .keys = setup.keys,
                                                          .profile = options.profile,
                                                          .seed = options.seed,
                                                          .blob_features = options.blob_features},
                                           std::move(journal), budget, opened++);
  auto account = std::make_shared<Account>(gate);
  const std::scoped_lock lock(mutex);
  if (!blob_url.empty()) gate->set_blob_url(blob_url);
  add_standing_rules(*account);
  return accounts[setup.name] = account;
}

void Emulator::Parts::add_standing_rules(Account& account) const {
  for (const FaultRule& rule : standing_rules) {
    if (matches_glob(rule.match.account, account.name())) account.add_fault(rule);
  }
}

void Emulator::add_shared_faults(Account& account) {
  const std::scoped_lock lock(parts_->mutex);
  parts_->add_standing_rules(account);
}

std::shared_ptr<Account> Emulator::find_account(std::string_view name) const {
  const std::scoped_lock lock(parts_->mutex);
  const auto found = parts_->accounts.find(name);
  return found == parts_->accounts.end() ? nullptr : found->second;
}

std::vector<std::shared_ptr<Account>> Emulator::accounts(const std::string& name) const {
  const std::scoped_lock lock(parts_->mutex);
  std::vector<std::shared_ptr<Account>> found;
  for (const auto& [candidate, account] : parts_->accounts) {
    if (matches_glob(name, candidate)) found.push_back(account);
  }
  return found;
}

std::shared_ptr<Account> Emulator::create_account(AccountSetup setup) {
  if (setup.name.empty()) setup.name = fmt::format("test{:016x}", fresh_seed());
  if (setup.keys.empty()) setup.keys.push_back(AccountKey::generate());
  check_account_name(setup.name);
  const Keys checked(setup.keys);
  const std::scoped_lock lock(parts_->folder_mutex);
  if (parts_->accounts.contains(setup.name))
    throw InputError("the account '" + setup.name + "' exists already");
  if (parts_->accounts.size() >= kMaxAccounts)
    throw InputError("there are 1,000 accounts already; drop some");
  if (!parts_->folder || setup.in_memory) return parts_->open(setup, nullptr);
  std::vector<std::string> keys;
  for (const AccountKey& key : checked.all()) keys.push_back(key.base64);
  return parts_->open(setup, parts_->folder->create_account(setup.name, keys));
}

void Emulator::drop_account(const std::string& name) {
  if (std::ranges::count(parts_->options.accounts, name, &AccountSetup::name) != 0) {
    throw InputError("the account '" + name +
                     "' was given at start; it can be reset but not dropped");
  }
  std::shared_ptr<Account> dropped;  // It closes its store after the lock is released.
  const std::scoped_lock one_at_a_time(parts_->folder_mutex);
  dropped = find_account(name);
  if (dropped == nullptr) throw InputError("there is no account '" + name + "'");
  if (parts_->folder) parts_->folder->drop_account(name);
  dropped->unsubscribe();
  const std::scoped_lock lock(parts_->mutex);
  parts_->accounts.erase(name);
}

FaultReport Emulator::add_fault(const FaultRule& rule) {
  const std::string& pattern = rule.match.account;
  if (!has_wildcard(pattern)) {
    const std::shared_ptr<Account> account = pattern.empty() ? default_ : find_account(pattern);
    if (account == nullptr)
      throw InputError("the account '" + pattern + "' can never match: there is none of that name");
    return account->add_fault(rule);
  }
  if (pattern.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-*?[]!") !=
      std::string::npos) {
    throw InputError("the account '" + pattern +
                     "' can never match: names have only lower-case letters and digits");
  }
  const std::scoped_lock lock(parts_->mutex);
  FaultRule named = rule;
  if (named.name.empty())
    named.name = fmt::format("shared-{}-{}", name_of(rule.type), ++parts_->unnamed_rules);
  FaultReport checked = FaultRules().add(named);
  std::erase_if(parts_->standing_rules,
                [&](const FaultRule& other) { return other.name == named.name; });
  if (parts_->standing_rules.size() >= FaultRules::kMaxRules)
    throw InputError("there are 1,000 shared fault rules already");
  for (const auto& [name, account] : parts_->accounts) {
    if (matches_glob(pattern, name)) account->add_fault(named);
  }
  parts_->standing_rules.push_back(named);
  return checked;
}

std::size_t Emulator::remove_faults(const std::string& account, const std::string& name) {
  std::size_t removed = 0;
  for (const std::shared_ptr<Account>& each : accounts(account))
    removed += each->remove_faults(name);
  const std::scoped_lock lock(parts_->mutex);
  std::erase_if(parts_->standing_rules, [&](const FaultRule& rule) {
    return matches_glob(account, rule.match.account) && matches_glob(name, rule.name);
  });
  return removed;
}

SubscriptionReport Emulator::subscribe(Account& account, Subscription subscription) {
  if (!subscription.webhook.empty()) Courier::check_webhook(subscription.webhook);
  const std::scoped_lock lock(parts_->mutex);
  if (parts_->courier == nullptr)
    parts_->courier = std::make_unique<Courier>([this] { return accounts(); });
  return gate_of(account)->subscribe(std::move(subscription), parts_->courier->waker());
}

void Emulator::set_blob_url(const std::string& url) {
  const std::scoped_lock lock(parts_->mutex);
  parts_->blob_url = url;
  for (const auto& [name, account] : parts_->accounts) gate_of(*account)->set_blob_url(url);
}

void Emulator::set_memory_limit(std::uint64_t bytes) { parts_->budget->set_limit(bytes); }

std::optional<std::filesystem::path> Emulator::data_folder() const {
  return parts_->folder ? std::optional(parts_->folder->path()) : std::nullopt;
}

}  // namespace lazuli
