#include "emulator/blob/pages.hpp"

#include <algorithm>
#include <iterator>

#include "emulator/blob/limits.hpp"

namespace lazuli {
namespace {

std::uint64_t end_of(const PageRun& run) { return run.offset + run.length; }

PageRun part_of(const PageRun& run, std::uint64_t from, std::uint64_t to) {
  return {.offset = from,
          .length = to - from,
          .content = run.content.slice(from - run.offset, to - from),
          .written = run.written};
}

}  // namespace

Splice splice(std::vector<PageRun>& pages, Splice edit) {
  const auto first = pages.begin() + static_cast<std::ptrdiff_t>(edit.index);
  const auto last = first + static_cast<std::ptrdiff_t>(edit.count);
  Splice undo{.index = edit.index, .count = edit.runs.size()};
  undo.runs.assign(std::move_iterator(first), std::move_iterator(last));
  if (edit.count == edit.runs.size()) {
    std::ranges::move(edit.runs, first);  // Rewriting a range moves no other run.
  } else {
    pages.insert(pages.erase(first, last), std::move_iterator(edit.runs.begin()),
                 std::move_iterator(edit.runs.end()));
  }
  return undo;
}

Splice write_run(std::vector<PageRun>& pages, PageRun run) {
  const std::uint64_t end = end_of(run);
  const auto first = run_from(pages, run.offset);
  const auto last = std::ranges::lower_bound(first, pages.cend(), end, {}, &PageRun::offset);
  Splice edit{.index = static_cast<std::size_t>(first - pages.cbegin()),
              .count = static_cast<std::size_t>(last - first)};
  if (first != last && first->offset < run.offset)
    edit.runs.push_back(part_of(*first, first->offset, run.offset));
  edit.runs.push_back(std::move(run));
  if (first != last && end_of(last[-1]) > end)
    edit.runs.push_back(part_of(last[-1], end, end_of(last[-1])));
  return splice(pages, std::move(edit));
}

std::vector<PageRun>::const_iterator run_from(const std::vector<PageRun>& pages,
                                              std::uint64_t offset) {
  return std::ranges::upper_bound(pages, offset, {}, end_of);
}

Content read_pages(const std::vector<PageRun>& pages, std::uint64_t offset, std::uint64_t length) {
  Content content;
  const std::uint64_t end = offset + length;
  for (auto run = run_from(pages, offset); run != pages.end() && run->offset < end; ++run) {
    const std::uint64_t from = std::max(offset, run->offset);
    content.append(piece_of_zeros(), 0, from - offset - content.size());
    content.append(run->content.slice(from - run->offset, end - from));
  }
  content.append(piece_of_zeros(), 0, length - content.size());
  return content;
}

Result<> check_page_blob_size(std::uint64_t size) {
  if (size % kPageSize == 0 && size <= kMaxPageBlob) return Done{};
  return invalid_header("x-ms-blob-content-length", std::to_string(size));
}

}  // namespace lazuli
