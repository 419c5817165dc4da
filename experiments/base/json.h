#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace mtbo {

using Json = nlohmann::ordered_json;

/// Throws InputError for bad syntax or nesting past the limit.
Json parse_json(std::string_view text);
/// Returns the number, or NaN for null, which is how JSON stores NaN.
double number_in(const Json& value);
/// Replaces the NaN and Infinity that Python writes, which are not valid JSON, by null.
std::string with_null_for_nan(std::string_view text);

}  // namespace mtbo
