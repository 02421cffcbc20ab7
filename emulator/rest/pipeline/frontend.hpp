#pragma once

#include "base/http/message.hpp"
#include "emulator/rest/pipeline/target.hpp"

namespace lazuli::rest {

struct Call;

/// Azure's REST API over accounts.
class Frontend {
 public:
  explicit Frontend(Site site);

  /// `batch` is the call that this request is a part of, if it is one.
  Task<> serve(http::Exchange& exchange, Service service, const Call* batch = nullptr);

 private:
  Task<> serve_parts(http::Exchange& exchange, Call& batch);

  Site site_;
};

}  // namespace lazuli::rest
