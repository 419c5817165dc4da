#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "mtbo/option_reader.h"

namespace mtbo {

/// Reads one of the named values; `fallback` must be among them.
template <typename Value>
Value read_choice(OptionReader& reader, const std::string& key, Value fallback,
                  std::initializer_list<std::pair<const char*, std::type_identity_t<Value>>> named) {
  std::vector<std::string> names;
  std::string fallback_name;
  for (const auto& [name, value] : named) {
    names.emplace_back(name);
    if (value == fallback) fallback_name = name;
  }
  const std::string chosen = reader.choice(key, fallback_name, names);
  return named.begin()[std::ranges::find(names, chosen) - names.begin()].second;
}

}  // namespace mtbo
