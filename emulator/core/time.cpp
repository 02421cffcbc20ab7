// g++ 12 sees an unset variable inside date.h, on a path where the parse has already failed.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "emulator/core/time.hpp"

#include <date/date.h>
#include <fmt/compile.h>

#include <array>
#include <ctime>
#include <sstream>

namespace lazuli {
namespace {

// Spelled out because strftime would follow the locale of a program that embeds the emulator.
constexpr std::array<std::string_view, 7> kDays{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
constexpr std::array<std::string_view, 12> kMonths{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                                   "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

struct Civil {
  explicit Civil(Time time)
      : days(std::chrono::floor<std::chrono::days>(time)), date(days), clock(time - days) {}

  std::chrono::sys_days days;
  std::chrono::year_month_day date;
  std::chrono::hh_mm_ss<Duration> clock;
};

}  // namespace

std::string http_date(Time time) {
  const Civil civil(time);
  return fmt::format(FMT_COMPILE("{}, {:02} {} {:04} {:02}:{:02}:{:02} GMT"),
                     kDays[std::chrono::weekday(civil.days).c_encoding()],
                     unsigned{civil.date.day()}, kMonths[unsigned{civil.date.month()} - 1],
                     int{civil.date.year()}, civil.clock.hours().count(),
                     civil.clock.minutes().count(), civil.clock.seconds().count());
}

std::optional<Time> parse_http_date(std::string_view text) {
  const std::string terminated(text);
  std::tm fields{};
  const char* end = strptime(terminated.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &fields);
  if (end != terminated.c_str() + terminated.size()) return std::nullopt;
  return Time{Seconds{timegm(&fields)}};
}

std::string iso_date(Time time) {
  const Civil civil(time);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:06}0Z", int{civil.date.year()},
                     unsigned{civil.date.month()}, unsigned{civil.date.day()},
                     civil.clock.hours().count(), civil.clock.minutes().count(),
                     civil.clock.seconds().count(), civil.clock.subseconds().count());
}

std::optional<Time> parse_time(std::string_view text, const char* format) {
  using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
  thread_local std::istringstream input;  // Making a stream costs more than the parse.
  input.clear();
  input.str(std::string(text));
  date::sys_time<Ticks> time;
  if (!date::from_stream(input, format, time) || input.peek() != EOF) return std::nullopt;
  return std::chrono::floor<Duration>(time);
}

std::optional<Time> parse_iso_date(std::string_view text) {
  for (const char* format : {"%FT%TZ", "%FT%T%Ez", "%FT%RZ", "%FT%R%Ez", "%F"}) {
    if (const auto time = parse_time(text, format)) return time;
  }
  return std::nullopt;
}

}  // namespace lazuli
