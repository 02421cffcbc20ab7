#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "emulator/core/documents.hpp"
#include "lazuli/table_requests.hpp"

namespace lazuli {

/// An entity in a table. A small one keeps its JSON once it has been read, so that a page of them
/// is little more than a copy.
class StoredEntity : public Entity {
 public:
  explicit StoredEntity(const Entity& entity) : Entity(entity) {}
  explicit StoredEntity(Entity&& entity) : Entity(std::move(entity)) {}
  StoredEntity(const StoredEntity&) = delete;
  StoredEntity& operator=(const StoredEntity&) = delete;
  ~StoredEntity();

  /// For an entity that a table has given out, as all in replies are.
  static const StoredEntity& of(const Entity& entity) {
    return static_cast<const StoredEntity&>(entity);  // NOLINT(*-static-cast-downcast)
  }

  /// About what `append_json` appends.
  [[nodiscard]] std::size_t json_size() const;
  [[nodiscard]] std::int64_t footprint() const;
  /// Appends its ETag and its members, with minimal metadata, and ends the object.
  void append_json(std::string& out) const;

 private:
  /// Owned. It is set at most once, by whichever thread is first, and has its size before it.
  mutable std::atomic<char*> json_ = nullptr;
};

}  // namespace lazuli
