#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace mtbo {

using Json = nlohmann::ordered_json;

/// Throws InputError for bad syntax or nesting past the limit.
Json parse_json(std::string_view text);
/// NaN for null, which is how JSON stores it.
double number_in(const Json& value);
/// Makes JSON of what Python writes for numbers that are not finite.
std::string with_null_for_nan(std::string_view text);

}  // namespace mtbo
