#include "experiments/plot/fonts.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "experiments/base/child_process.h"

namespace mtbo {

bool has_font(char32_t letter) {
  if (letter < 0x180 || (letter >= 0x391 && letter <= 0x3c9) || (letter >= 0x400 && letter < 0x460) ||
      std::u32string_view(U"–—‘’“”…−≤≥≈∞→").find(letter) != std::u32string_view::npos)
    return true;
  static std::mutex mutex;
  static std::map<char32_t, bool> known;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace(letter, false);
  if (!is_new || find_program("fc-list").empty()) return entry->second;
  constexpr ChildProcess::Seconds kPatience(60);
  const std::string pattern = fmt::format(":charset={:x}", static_cast<std::uint32_t>(letter));
  return entry->second = ChildProcess({"fc-list", "--quiet", pattern}, kPatience).finish(kPatience);
}

}  // namespace mtbo
