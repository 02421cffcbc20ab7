#include "emulator/store/pieces.hpp"

#include "base/os/folder.hpp"
#include "base/text/text.hpp"

namespace lazuli {

namespace fs = std::filesystem;

class Pieces::FileWriter final : public PieceWriter {
 public:
  explicit FileWriter(std::shared_ptr<Pieces> pieces)
      : pieces_(std::move(pieces)),
        id_(++pieces_->last_id_),
        file_(pieces_->file_of(id_), File::Mode::create) {}
  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;

  ~FileWriter() override {
    try {
      if (!finished_) remove_file(pieces_->file_of(id_));
    } catch (const std::system_error&) {
      return;  // The next start reclaims whatever is left.
    }
  }

  void write(std::string_view bytes) override {
    file_.write(size_, bytes);
    file_.start_sync();
    size_ += bytes.size();
  }

  PiecePtr finish() override {
    file_.sync();
    sync_folder(pieces_->folder_);
    finished_ = true;
    return std::make_shared<Stored>(pieces_, id_, size_, true);
  }

 private:
  std::shared_ptr<Pieces> pieces_;
  std::int64_t id_;
  File file_;
  std::uint64_t size_ = 0;
  bool finished_ = false;
};

Pieces::Stored::Stored(std::shared_ptr<Pieces> pieces, std::int64_t id, std::uint64_t size,
                       bool in_file, const PiecePtr& uncommitted)
    : pieces_(std::move(pieces)),
      uncommitted_(uncommitted),
      id_(id),
      size_(size),
      in_file_(in_file) {
  const std::scoped_lock lock(pieces_->mutex_);
  pieces_->held_.push_back(*this);
}

Pieces::Stored::~Stored() {
  const std::scoped_lock lock(pieces_->mutex_);
  pieces_->held_.erase(pieces_->held_.iterator_to(*this));
  if (!pieces_->listener_) return;
  auto& released = in_file_ ? pieces_->released_files_ : pieces_->released_rows_;
  released.push_back(id_);
  if (released.size() == 1) pieces_->listener_();
}

void Pieces::Stored::read(std::uint64_t offset, std::span<char> into) const {
  if (const PiecePtr bytes = uncommitted_.lock()) {
    bytes->read(offset, into);
    return;
  }
  const std::shared_lock lock(pieces_->open_mutex_);
  if (pieces_->storage_ != nullptr && in_file_) {
    File(pieces_->file_of(id_)).read(offset, into);
  } else if (pieces_->storage_ != nullptr) {
    pieces_->storage_->read_piece(id_, size_, offset, into);
  } else if (const auto row = pieces_->rows_.find(id_); row != pieces_->rows_.end()) {
    row->second.copy(into.data(), into.size(), offset);
  } else if (const auto file = pieces_->files_.find(id_); file != pieces_->files_.end()) {
    file->second.read(offset, into);
  } else {
    throw std::runtime_error("this content could not be kept when its store was closed");
  }
}

std::string Pieces::Stored::file() const {
  const std::shared_lock lock(pieces_->open_mutex_);
  return in_file_ && pieces_->storage_ != nullptr ? pieces_->file_of(id_).string() : "";
}

std::unordered_map<std::int64_t, PiecePtr> Pieces::find_all() {
  // MinGW sets up this mutex at its first use, which two threads must not race for.
  const std::shared_lock lock(open_mutex_);
  std::unordered_map<std::int64_t, PiecePtr> found;
  const auto add = [&](std::int64_t id, std::uint64_t size, bool in_file) {
    found[id] = std::make_shared<Stored>(shared_from_this(), id, size, in_file);
    last_id_ = std::max(last_id_.load(), id);
  };
  sqlite::Statement rows(storage_->database, "SELECT key, length(bytes) FROM pieces");
  while (rows.next_row()) add(rows.number(0), static_cast<std::uint64_t>(rows.number(1)), false);
  if (!path_exists(folder_)) return found;
  for (const fs::path& file : list_folder(folder_)) {
    if (const auto id = parse_number<std::int64_t>(file.filename().string()))
      add(*id, size_of_file(file), true);
  }
  return found;
}

PiecePtr Pieces::new_row(const PiecePtr& bytes) {
  return std::make_shared<Stored>(shared_from_this(), ++last_id_, bytes->size(), false, bytes);
}

std::unique_ptr<PieceWriter> Pieces::new_file() {
  return std::make_unique<FileWriter>(shared_from_this());
}

void Pieces::on_release(std::function<void()> listener) {
  const std::scoped_lock lock(mutex_);
  listener_ = std::move(listener);
}

std::vector<std::int64_t> Pieces::take_released_rows(std::size_t limit) {
  const std::scoped_lock lock(mutex_);
  const auto first =
      released_rows_.end() - static_cast<std::ptrdiff_t>(std::min(limit, released_rows_.size()));
  std::vector<std::int64_t> taken(first, released_rows_.end());
  released_rows_.erase(first, released_rows_.end());
  return taken;
}

void Pieces::put_back(const std::vector<std::int64_t>& rows) {
  const std::scoped_lock lock(mutex_);
  released_rows_.insert(released_rows_.end(), rows.begin(), rows.end());
}

std::vector<fs::path> Pieces::take_released_files() {
  std::unique_lock lock(mutex_);
  const std::vector<std::int64_t> ids = std::exchange(released_files_, {});
  lock.unlock();
  std::vector<fs::path> files;
  files.reserve(ids.size());
  for (const std::int64_t id : ids) files.push_back(file_of(id));
  return files;
}

void Pieces::close() {
  const std::scoped_lock lock(open_mutex_, mutex_);
  listener_ = {};
  for (const Stored& piece : held_) {
    try {
      if (piece.in_file_) {
        files_.try_emplace(piece.id_, file_of(piece.id_));
      } else {
        std::string bytes(piece.size_, '\0');
        storage_->read_piece(piece.id_, piece.size_, 0, bytes);
        rows_[piece.id_] = std::move(bytes);
      }
    } catch (const std::exception&) {
      continue;  // Whoever reads it is told.
    }
  }
  storage_ = nullptr;
}

}  // namespace lazuli
