#include "sim/programs/venue.hpp"

#include "base/crypto.hpp"

namespace lazuli::sim {

namespace fs = std::filesystem;

Venue::Venue() : folder_(fs::temp_directory_path() / ("lazuli-" + random_token().substr(0, 12))) {
  fs::create_directory(folder_);
  fs::permissions(folder_, fs::perms::owner_all);
  for (const fs::path& part : {run_folder(), temporary_folder()}) fs::create_directory(part);
}

Venue::~Venue() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

bool Venue::is_bare() const {
  std::error_code gone;
  return fs::is_empty(run_folder(), gone) && fs::is_empty(temporary_folder(), gone);
}

// The folders themselves stay, since a paused program may have one as its current folder.
void Venue::sweep() const {
  std::error_code ignored;
  for (const fs::path& part : {run_folder(), temporary_folder()}) {
    if (fs::is_symlink(part, ignored)) continue;
    for (fs::directory_iterator file(part, ignored), end; file != end; file.increment(ignored))
      fs::remove_all(file->path(), ignored);
  }
}

std::shared_ptr<Venue> Venues::take() {
  const auto give_back = [this](Venue* used) {
    std::unique_ptr<Venue> venue(used);
    venue->sweep();
    const std::scoped_lock lock(mutex_);
    if (venue->is_bare()) free_.push_back(std::move(venue));
  };
  const std::scoped_lock lock(mutex_);
  if (free_.empty()) free_.push_back(std::make_unique<Venue>());
  Venue* venue = free_.back().release();
  free_.pop_back();
  return {venue, give_back};
}

}  // namespace lazuli::sim
