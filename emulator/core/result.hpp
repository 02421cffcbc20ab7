#pragma once

#include <stdexcept>
#include <utility>
#include <variant>

#include "emulator/core/errors.hpp"

namespace lazuli {

/// The value of a call that answers with nothing but success.
struct Done {};

/// Thrown on reading the value of a failed `Result`, so that a test fails with Azure's reason.
class CallFailed : public std::runtime_error {
 public:
  explicit CallFailed(const Error& error) : std::runtime_error(error.describe()), error_(error) {}
  [[nodiscard]] const Error& error() const { return error_; }

 private:
  Error error_;
};

/// A value, or the error that came in its place.
template <class T = Done>
class [[nodiscard]] Result {
 public:
  Result(const T& value) : state_(value) {}
  Result(T&& value) : state_(std::move(value)) {}
  Result(Error error) : state_(std::move(error)) {}
  Result(const ErrorKind& kind) : state_(Error(kind)) {}

  [[nodiscard]] bool ok() const { return state_.index() == 0; }
  explicit operator bool() const { return ok(); }
  [[nodiscard]] bool is(const ErrorKind& kind) const { return !ok() && error().is(kind); }
  [[nodiscard]] const Error& error() const { return std::get<Error>(state_); }

  /// Throws `CallFailed` unless the call succeeded.
  void require() const {
    if (!ok()) throw CallFailed(error());
  }

  [[nodiscard]] T& value() & { return require(), std::get<T>(state_); }
  [[nodiscard]] const T& value() const& { return require(), std::get<T>(state_); }
  [[nodiscard]] T value() && { return std::move(value()); }
  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(value()); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

 private:
  std::variant<T, Error> state_;
};

}  // namespace lazuli
