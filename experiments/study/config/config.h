#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "experiments/base/yaml.h"

namespace mtbo {

struct ShippedConfig {
  std::string_view name;
  std::string_view text;
};

/// Returns the files of configs/, which are compiled into the program.
const std::vector<ShippedConfig>& shipped_configs();
/// Returns the text of a shipped config. Throws InputError if none has that name.
std::string shipped_config(const std::string& name);

/// Returns a config's tree, with the short forms `scenario: NAME` and `- METHOD` written out.
Node parse_config(const std::string& text, const std::string& origin);
/// Returns the text of the file of that name, or else of the shipped config.
std::string config_text(const std::string& file_or_name);
Node load_config(const std::string& file_or_name);

/// Sets a dotted key, or removes it if the value is null. In `methods` and `scenarios` a label
/// picks the entry. `scenario.X`, `budget.X` and `seeds` reach every scenario.
void set_key(Node& config, const std::string& path, const Node& value);
/// Applies "KEY=VALUE". A key that is set is no longer swept.
void apply_setting(Node& config, const std::string& setting);

}  // namespace mtbo
