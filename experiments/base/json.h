#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace mtbo {

using Json = nlohmann::ordered_json;

/// Throws InputError for bad syntax or nesting past the limit.
Json parse_json(std::string_view text);
/// NaN for null, which is how JSON stores it.
double number_in(const Json& value);
/// The first difference, as "a.b is 1 in FIRST and 2 in SECOND". The order of keys does not count.
std::optional<std::string> difference(const Json& first, const Json& second, const std::string& first_name,
                                      const std::string& second_name);

}  // namespace mtbo
