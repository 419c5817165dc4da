#include "experiments/plot/typesetting.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cmath>

#include "engine/numerics/statistics.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

bool continues_a_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

std::string label_at(double value, double step) {
  const auto digits_to = [&](double unit) {
    return std::max(0, -static_cast<int>(std::floor(std::log10(unit) + 1e-9)));
  };
  const double size = std::abs(value);
  if (size < step / 2) return "0";
  if (step < 1e5 && size >= 1e-4) return fmt::format("{:.{}f}", value, digits_to(step));
  return fmt::format("{:.{}e}", value, digits_to(step / std::pow(10, std::floor(std::log10(size) + 1e-9))));
}

}  // namespace

double width_of(std::string_view text) {
  double width = 0;
  for (const char byte : text) {
    const auto among = [&](std::string_view letters) { return letters.find(byte) != std::string_view::npos; };
    const auto code = static_cast<unsigned char>(byte);
    if (continues_a_letter(byte)) continue;
    width += among(" .,:;!|'`()[]{}/\\-fijlrtI")                      ? 0.32
             : among("mwMW%@") || code >= 0xe0                        ? 1
             : std::isupper(code) != 0 || code >= 0x80 || byte == '&' ? 0.76
                                                                      : 0.57;
  }
  return width;
}

double widest_of(const Texts& lines) {
  double widest = 0;
  for (const std::string& line : lines) widest = std::max(widest, width_of(line));
  return widest;
}

Texts wrapped(const std::string& text, double width, const std::function<double(std::string_view)>& measure) {
  Texts lines;
  for (std::string rest = trimmed(on_one_line(text)); !rest.empty();) {
    // Returns the text up to the end of the letter that starts at `place`.
    const auto through = [&](std::size_t place) {
      while (place + 1 < rest.size() && continues_a_letter(rest[place + 1])) ++place;
      return rest.substr(0, place + 1);
    };
    std::size_t end = 1;
    while (end < rest.size() && (continues_a_letter(rest[end]) || measure(through(end)) <= width)) ++end;
    for (const char* marks : {" ", "_-/,.="}) {
      const std::size_t mark =
          end < rest.size() ? rest.find_last_of(marks, end - (*marks == ' ' ? 0 : 1)) : 0;
      if (mark == std::string::npos || mark < end / 3 || mark == 0) continue;
      end = mark + 1;
      break;
    }
    lines.push_back(trimmed(rest.substr(0, end)));
    rest = trimmed(rest.substr(end));
  }
  return lines;
}

std::string with_letters(const std::string& text, const std::function<std::string(char32_t)>& replace) {
  std::string result;
  for (const char32_t letter : boost::locale::conv::utf_to_utf<char32_t>(text)) {
    const std::string other = letter < 128 ? "" : replace(letter);
    result += other.empty() ? boost::locale::conv::utf_to_utf<char>(std::u32string(1, letter)) : other;
  }
  return result;
}

Scale Scale::around(const std::vector<double>& values, bool is_logarithmic) {
  double least = kInfinity;
  double most = -kInfinity;
  for (const double given : values) {
    const double value = is_logarithmic ? std::log10(given) : given;
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  if (least > most) least = most = 0;
  const double room = most - least > 1e-14 * std::abs(most) ? 0.05 * (most - least)
                      : most == 0 || is_logarithmic         ? 0.5
                                                            : 0.1 * std::abs(most);
  return {least - room, most + room, is_logarithmic};
}

std::array<double, 2> Scale::limits() const {
  return is_logarithmic ? std::array{std::pow(10, least), std::pow(10, most)} : std::array{least, most};
}

double Scale::clamped(double value) const {
  const auto [lowest, highest] = limits();
  return std::clamp(value, lowest, highest);
}

double Scale::moved(double value, double share) const {
  const double distance = share * (most - least);
  return is_logarithmic ? clamped(value) * std::pow(10, distance) : value + distance;
}

double Scale::place_of(double value) const {
  const double place = ((is_logarithmic ? std::log10(std::max(value, 0.0)) : value) - least) / (most - least);
  return std::clamp(place, 0.0, 1.0);
}

std::vector<Tic> Scale::about(int count) const {
  std::vector<Tic> tics;
  const auto [lowest, highest] = limits();
  if (is_logarithmic && most - least > 0.8) {
    const bool is_fine = 3 * (most - least) <= count + 1;
    const int decades = static_cast<int>(std::ceil((most - least) / count));
    for (int power = static_cast<int>(std::floor(least)); power <= most; power += decades) {
      for (const double factor : is_fine ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0}) {
        const double value = factor * std::pow(10, power);
        if (value >= lowest && value <= highest)
          tics.push_back({place_of(value), fmt::format("{:g}", value)});
      }
    }
    return tics;
  }
  const double rough = (highest - lowest) / count;
  const double unit = std::pow(10, std::floor(std::log10(rough)));
  const double step = unit * (rough <= unit ? 1 : rough <= 2 * unit ? 2 : rough <= 5 * unit ? 5 : 10);
  for (int i = 0; i <= count; ++i) {
    const double value = (std::ceil(lowest / step) + i) * step;
    if (value <= highest) tics.push_back({place_of(value), label_at(value, step)});
  }
  return tics;
}

std::vector<Tic> Scale::tics(double length, bool is_horizontal) const {
  for (int count = 7;; --count) {
    std::vector<Tic> found = about(count);
    const auto touch = [&](const Tic& first, const Tic& second) {
      return length * (second.place - first.place) <
             (is_horizontal ? (width_of(first.label) + width_of(second.label)) / 2 + 0.7 : 1.4);
    };
    if (count == 1 || std::ranges::adjacent_find(found, touch) == found.end()) return found;
  }
}

}  // namespace mtbo
