#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "sim/programs/addresses.hpp"
#include "sim/programs/paused_program.hpp"

namespace lazuli::sim {

/// What stays the same from one run to the next, so that a program's start can be used again.
class Venue {
 public:
  Venue();
  Venue(const Venue&) = delete;
  Venue& operator=(const Venue&) = delete;
  ~Venue();

  /// It holds the other two.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path run_folder() const { return folder_ / "run"; }
  [[nodiscard]] std::filesystem::path temporary_folder() const { return folder_ / "tmp"; }
  /// Whether those two are there, and empty.
  [[nodiscard]] bool is_bare() const;
  void sweep() const;

  [[nodiscard]] const std::shared_ptr<Addresses>& addresses() const { return addresses_; }
  Shelf& shelf() { return shelf_; }

 private:
  std::filesystem::path folder_;
  std::shared_ptr<Addresses> addresses_ = std::make_shared<Addresses>();
  Shelf shelf_;
};

/// As many as there are runs at one time.
class Venues {
 public:
  /// A bare one, which comes back when it is let go of.
  std::shared_ptr<Venue> take();

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Venue>> free_;
};

}  // namespace lazuli::sim
