#include "sim/chaos/result_text.hpp"

#include <algorithm>

#include "base/inflate.hpp"
#include "base/text/text.hpp"
#include "emulator/account/call_record.hpp"
#include "sim/chaos/tracer.hpp"

namespace lazuli::sim {
namespace {

constexpr std::size_t kShortestEncodedId = 20;

bool is_in_word(char letter) {
  return is_digit(letter) || is_lower(to_lower(letter)) ||
         static_cast<unsigned char>(letter) >= 0x80;
}

void for_each_run(std::string_view text, auto is_inside, auto take) {
  for (const char* start = text.begin(); start != text.end();) {
    const char* end = std::find_if_not(start, text.end(), is_inside);
    if (start != end) take(std::string_view(start, end));
    start = std::find_if(end, text.end(), is_inside);
  }
}

bool looks_encoded(std::string_view run) {
  const auto is_upper = [](char letter) { return letter != to_lower(letter); };
  return run.size() >= kShortestEncodedId &&
         (std::ranges::any_of(run, is_digit) || std::ranges::any_of(run, is_lower)) &&
         5 * std::ranges::count_if(run, is_upper) > std::ssize(run);
}

}  // namespace

std::optional<std::string> final_text(const Entry& write, const Subject& target,
                                      const AccountState& state) {
  if (is_about_blobs(write)) {
    for (const BlobRecord& blob : state.blobs) {
      if (blob.name != target.name) continue;
      const auto container =
          std::ranges::find(state.containers, blob.container, &ContainerRecord::key);
      if (container->name == write.resource) return head_of(blob.content());
    }
    return std::nullopt;
  }
  for (const EntityRecord& record : state.entities) {
    const auto table = std::ranges::find(state.tables, record.table, &TableRecord::key);
    if (equal_ignoring_case(table->name, write.resource) &&
        subject_of(*record.entity, false).name == target.name)
      return subject_of(*record.entity, true).text;
  }
  return std::nullopt;
}

std::string readable_text(std::string_view bytes, std::size_t longest) {
  std::string text = out_of_base64(bytes).value_or(std::string(bytes));
  text = inflate(text, longest + 1).value_or(text);
  return text.size() <= longest && is_xml_text(text) ? text : "";
}

std::set<std::string> words_in(std::string_view text) {
  std::set<std::string> words;
  for_each_run(text, is_in_word, [&](std::string_view word) {
    if (std::ranges::none_of(word, is_digit)) words.emplace(word);
  });
  return words;
}

ResultForm form_of(std::string_view text) {
  const auto is_in_id = [](char letter) {
    return is_in_word(letter) || std::string_view("+/-_").find(letter) != std::string_view::npos;
  };
  ResultForm form;
  for_each_run(text, is_in_id, [&](std::string_view run) {
    if (!looks_encoded(run)) form.words.merge(words_in(run));
  });
  // A piece of a GUID may have no digit by luck.
  std::erase_if(form.words, [](const std::string& word) {
    return word.find_first_not_of("abcdefABCDEF") == std::string::npos;
  });
  const auto is_in_number = [&](char letter) {
    return is_in_id(letter) || letter == '.' || letter == '%';
  };
  for_each_run(text, is_in_number, [&](std::string_view run) {
    form.numbers += std::ranges::any_of(run, is_digit) || looks_encoded(run) ? 1 : 0;
  });
  return form;
}

}  // namespace lazuli::sim
