#pragma once

#include "cli/command.hpp"
#include "emulator/emulator.hpp"

// What lets `lazuli serve` start from a command line and an environment made for Azurite.
namespace lazuli::cli {

/// Those in `AZURITE_ACCOUNTS`. Throws `InputError` if it is malformed.
std::vector<AccountSetup> azurite_accounts();

/// Azurite's options that have nothing to act on here.
std::vector<Option> ignored_azurite_options();
/// A line for each of them that was given and whose absence a user could notice.
std::string notes_on_ignored(const Node& flags);

}  // namespace lazuli::cli
