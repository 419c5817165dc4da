#include "experiments/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cmath>
#include <numeric>

namespace mtbo {
namespace {

std::size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// Returns the first `bytes` bytes, dropping invalid UTF-8 such as a character that the cut has split.
std::string beginning(std::string_view text, std::size_t bytes) {
  return boost::locale::conv::utf_to_utf<char>(std::string(text.substr(0, bytes)));
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string format_number(double value) { return std::isfinite(value) ? fmt::format("{}", value + 0.0) : ""; }

std::string format_rounded(double value) {
  if (!std::isfinite(value)) return "-";
  const double size = std::abs(value);
  if (size >= 1e7 || (size < 1e-3 && size > 0)) return fmt::format("{:.2e}", value);
  return fmt::format("{:.{}f}", value + 0.0, size >= 100 ? 0 : size >= 0.1 || size == 0 ? 2 : 3);
}

std::string format_beside(double value, double width) {
  const double size = std::abs(value);
  const double last_digit = size >= 1e7 || size < 1e-3 ? size / 100
                            : size >= 100              ? 1
                            : size >= 0.1              ? 0.01
                                                       : 0.001;
  if (!std::isfinite(value) || !(width > 1e-14 * size && width < 2 * last_digit))
    return format_rounded(value);
  const int decimals = 1 - static_cast<int>(std::floor(std::log10(width)));
  if (size < 1e15 && size >= 1e-3) return fmt::format("{:.{}f}", value, std::max(decimals, 0));
  return fmt::format("{:.{}e}", value, decimals + static_cast<int>(std::floor(std::log10(size))));
}

std::string format_interval(double value, double low, double high) {
  if (!std::isfinite(low)) return format_rounded(value);
  const double width = high - low;
  return fmt::format("{} [{}, {}]", format_beside(value, width), format_beside(low, width),
                     format_beside(high, width));
}

std::string format_duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::string trimmed(std::string_view text) {
  return boost::trim_copy(std::string(text), std::locale::classic());
}

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

std::string normalized(std::string_view name) {
  std::string result;
  for (const char letter : lower_case(trimmed(name))) {
    const bool gap = letter == ' ' || letter == '-' || letter == '_';
    if (!gap || !result.ends_with('_')) result += gap ? '_' : letter;
  }
  return result;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto letter = static_cast<unsigned char>(text[i]);
    const auto following = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (letter == '\033' && following == '[') {
      i = std::min(text.find_first_not_of("0123456789;:?", i + 2), text.size());
    } else if (letter == 0xc2 && following >= 0x80 &&
               following < 0xa0) {  // These bytes encode the controls U+0080 to U+009F.
      ++i;
    } else {
      result += std::iscntrl(letter) != 0 && letter != '\n' ? ' ' : text[i];
    }
  }
  return result;
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return text;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kShown = 80;
  return "'" + on_one_line(beginning(text, kShown)) + (text.size() > kShown ? "...'" : "'");
}

std::string slug(std::string_view text) {
  std::string name(text);
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  const auto repeats = std::ranges::unique(name, [](char a, char b) { return a == '_' && b == '_'; });
  name.erase(repeats.begin(), repeats.end());
  if (name.size() > 1 && name.back() == '_') name.pop_back();
  return name.substr(0, 70);
}

std::string shell_word(const std::string& text) {
  const bool plain = !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-./=:,").find(static_cast<char>(letter)) < 7;
  });
  return plain ? text : "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'";
}

std::string xml_characters(std::string_view text) {
  std::string result = on_one_line(std::string(text));
  for (const char* forbidden : {"\xef\xbf\xbe", "\xef\xbf\xbf"})
    boost::replace_all(result, forbidden, "\xef\xbf\xbd");
  return result;
}

std::string escape_markup(std::string_view text) {
  std::string escaped = xml_characters(text);
  for (const auto& [letter, entity] :
       {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}}) {
    boost::replace_all(escaped, letter, entity);
  }
  return escaped;
}

bool is_utf8(std::string_view text) { return beginning(text, text.size()).size() == text.size(); }

std::string suggestion(const std::string& wrong, const std::vector<std::string>& choices) {
  if (choices.empty()) return "there is none to choose from";
  const std::string typed = lower_case(wrong.substr(0, 100));
  const std::string& nearest = *std::ranges::min_element(
      choices, {}, [&](const std::string& choice) { return edit_distance(typed, lower_case(choice)); });
  return fmt::format("did you mean '{}'? (valid: {})", nearest, joined(choices));
}

}  // namespace mtbo
