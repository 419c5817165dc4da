#include "experiments/base/json.h"

#include <algorithm>
#include <array>
#include <limits>

#include "experiments/base/limits.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {

Json parse_json(std::string_view text) {
  try {
    return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
      if (std::cmp_greater(depth, limits::kNesting)) throw InputError("JSON nested too deeply");
      return true;
    });
  } catch (const Json::exception& error) {
    throw InputError("not valid JSON: " + on_one_line(std::string(error.what()).substr(0, 200)));
  }
}

double number_in(const Json& value) {
  return value.is_null() ? std::numeric_limits<double>::quiet_NaN() : value.get<double>();
}

std::string with_null_for_nan(std::string_view text) {
  std::string result;
  bool in_string = false;
  while (!text.empty()) {
    constexpr std::array<std::string_view, 3> kWords{"NaN", "Infinity", "-Infinity"};
    const auto* word =
        std::ranges::find_if(kWords, [&](std::string_view one) { return text.starts_with(one); });
    const bool replaced = !in_string && word != kWords.end();
    const std::string_view piece = text.substr(0, replaced                       ? word->size()
                                                  : in_string && text[0] == '\\' ? 2
                                                                                 : 1);
    in_string ^= piece == "\"";
    result += replaced ? "null" : piece;
    text.remove_prefix(piece.size());
  }
  return result;
}

}  // namespace mtbo
