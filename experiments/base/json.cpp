#include "experiments/base/json.h"

#include <fmt/format.h>

#include <algorithm>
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

std::optional<std::string> difference(const Json& first, const Json& second, const std::string& first_name,
                                      const std::string& second_name) {
  const Json left = first.flatten();
  const Json right = second.flatten();
  for (const Json* side : {&left, &right}) {
    for (const auto& item : side->items()) {
      const Json here = left.value(item.key(), Json());
      const Json there = right.value(item.key(), Json());
      if (here == there) continue;
      std::string key = item.key().empty() ? "the value" : item.key().substr(1);
      std::ranges::replace(key, '/', '.');
      return fmt::format("{} is {} in {} and {} in {}", key, here.dump(), first_name, there.dump(),
                         second_name);
    }
  }
  return std::nullopt;
}

}  // namespace mtbo
