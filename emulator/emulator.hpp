#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "emulator/account/account.hpp"

namespace lazuli {

class Courier;
class DataFolder;

struct AccountSetup {
  /// Left empty, a name and a key are made up.
  std::string name{};
  std::vector<AccountKey> keys{};
  /// Keeps this account out of the data folder, even if the emulator has one.
  bool in_memory = false;
};

struct EmulatorOptions {
  Profile profile = kAzure;
  /// Replaces the limit that the profile or a request's API version would set.
  std::optional<std::size_t> max_message_size{};
  /// Keeps the data in `lazuli-data` under this folder. Left out, no file is touched.
  std::optional<std::filesystem::path> location{};
  /// Fixes message ids and receipts. Left out, they differ in every run.
  std::optional<std::uint64_t> seed{};
  /// The accounts that are always there. The first is the default one.
  std::vector<AccountSetup> accounts{{.name = std::string(kDevelopmentAccount),
                                      .keys = {{.base64 = std::string(kDevelopmentKey)}}}};
  /// Versioning and soft delete of containers, for every account.
  BlobFeatures blob_features{};
};

/// Azure Queue and Blob storage inside this process. Safe from any thread.
class Emulator {
 public:
  static constexpr std::size_t kMaxAccounts = 1000;

  /// Throws `InputError` if an option or the data folder cannot be used.
  explicit Emulator(const EmulatorOptions& options = {});
  ~Emulator();

  /// The default account.
  Account& account() { return *default_; }

  // Shorthand for the same members of `account()`.
  template <Request R>
  ResultOf<R> call(const R& request, const Caller& caller = {}) {
    return default_->call(request, caller);
  }
  [[nodiscard]] Time now() { return default_->now(); }
  void advance(Duration duration) { default_->advance(duration); }
  void freeze(bool frozen = true) { default_->freeze(frozen); }
  [[nodiscard]] Counters counters() { return default_->counters(); }

  /// Null if there is none.
  [[nodiscard]] std::shared_ptr<Account> find_account(std::string_view name) const;
  /// Those whose names fit a glob.
  [[nodiscard]] std::vector<std::shared_ptr<Account>> accounts(const std::string& name = "*") const;
  /// Throws `InputError` on a name that is bad or taken.
  std::shared_ptr<Account> create_account(AccountSetup setup = {});
  /// Deletes an account that `create_account` made, with its data. Throws `InputError` on others.
  void drop_account(const std::string& name);

  /// As `Account::reset`, but it gets the rules that a new account of its name would.
  void reset_account(Account& account);

  /// Adds the rule to each account that `match.account` fits, now or later; each counts for itself.
  FaultReport add_fault(const FaultRule& rule);
  /// Both are globs. Accounts made later no longer get the rules.
  std::size_t remove_faults(const std::string& account = "*", const std::string& name = "*");

  /// Throws `InputError` on a subscription that could never deliver.
  SubscriptionReport subscribe(Subscription subscription) {
    return subscribe(*default_, std::move(subscription));
  }
  SubscriptionReport subscribe(Account& account, Subscription subscription);
  /// The Blob service's address, for events to give. A `Server` sets it.
  void set_blob_url(const std::string& url);

  /// Absent if the data is in memory only.
  [[nodiscard]] std::optional<std::filesystem::path> data_folder() const;

 private:
  std::shared_ptr<Account> open(const AccountSetup& setup, std::unique_ptr<Journal> journal);

  void add_standing_rules(Account& account) const;

  EmulatorOptions options_;
  std::unique_ptr<DataFolder> folder_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Account>, std::less<>> accounts_;
  std::shared_ptr<Account> default_;
  /// The rules whose `match.account` has a wildcard.
  std::vector<FaultRule> standing_rules_;
  std::int64_t unnamed_rules_ = 0;
  std::string blob_url_;
  /// Started by the first subscription.
  std::unique_ptr<Courier> courier_;
};

}  // namespace lazuli
