#pragma once

#include <cstdint>
#include <vector>

#include "emulator/core/time.hpp"

namespace lazuli::sim {

/// Waiting times in bounded memory. The mean and the maximum are exact, and quantiles within 0.2%.
class Histogram {
 public:
  void add(Duration wait);
  void merge(const Histogram& other);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  // These need a count above 0.
  [[nodiscard]] double mean_ms() const;
  [[nodiscard]] Duration max() const { return max_; }
  /// The least wait that `share` of all waits do not exceed.
  [[nodiscard]] Duration quantile(double share) const;

 private:
  std::vector<std::uint64_t> buckets_;
  std::uint64_t count_ = 0;
  double sum_us_ = 0;
  Duration min_ = Duration::max();
  Duration max_{};
};

inline double to_ms(Duration duration) { return static_cast<double>(duration.count()) / 1000; }

}  // namespace lazuli::sim
