#pragma once

#include <concepts>
#include <string_view>

#include "emulator/core/api_version.hpp"
#include "emulator/core/operation.hpp"
#include "emulator/core/result.hpp"
#include "emulator/core/time.hpp"

namespace lazuli {

/// A typed storage call: its operation, its arguments as fields, and the type of its reply.
template <class T>
concept Request = requires {
  { T::kOperation } -> std::convertible_to<Operation>;
  typename T::Reply;
};

template <Request R>
using ResultOf = Result<typename R::Reply>;

/// The queue or container that a request names; empty for a call on the service itself.
template <Request R>
std::string_view resource_of(const R& request) {
  if constexpr (requires { request.queue; }) {
    return request.queue;
  } else if constexpr (requires { request.container; }) {
    return request.container;
  } else {
    return {};
  }
}

/// The blob or message that a request names; empty if it names none.
template <Request R>
std::string_view item_of(const R& request) {
  if constexpr (requires { request.blob; }) {
    return request.blob;
  } else if constexpr (requires { request.receipt; }) {
    return request.id;
  } else {
    return {};
  }
}

/// What a rule knows about a call beside its arguments. Rules read no clock of their own.
struct Moment {
  Time now;
  ApiVersion version;
};

}  // namespace lazuli
