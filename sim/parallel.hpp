#pragma once

#include <cstddef>
#include <functional>

namespace lazuli::sim {

/// How a long job uses the machine and tells of its progress.
struct Execution {
  /// 0 uses every core. Results never depend on it.
  unsigned threads = 0;
  /// Is given the share that is done, from 0 to 1, from any thread but one at a time.
  std::function<void(double)> progress{};
};

/// Calls `work` for each index below `count`. If any call throws, the rest are not started and the
/// exception of the lowest index is thrown on.
void for_each_index(std::size_t count, unsigned threads,
                    const std::function<void(std::size_t)>& work);

}  // namespace lazuli::sim
