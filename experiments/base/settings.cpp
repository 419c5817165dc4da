#include "experiments/base/settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/base/settings_json.h"
#include "mtbo/estimate.h"

namespace mtbo {
namespace {

Json json_of(const Setting& setting) {
  return std::visit(
      []<typename Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, Setting::Nested>) {
          return Json::parse(value.json);
        } else {
          return Json(value);
        }
      },
      setting.value);
}

Setting::Value value_from(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_integer()) return value.get<int>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  if (value.is_object() || (!value.empty() && value.front().is_object()))
    return Setting::Nested{value.dump()};
  if (!value.empty() && value.front().is_number()) return value.get<std::vector<int>>();
  return value.get<Texts>();
}

bool agree(const Setting& one, const Setting* other) {
  if (other == nullptr) return one.is_default || !one.affects_results;
  return !one.affects_results || !other->affects_results || json_of(one) == json_of(*other);
}

}  // namespace

const Setting* Settings::find(const std::string& key) const {
  const auto found = std::ranges::find(entries, key, &Setting::key);
  return found == entries.end() ? nullptr : &*found;
}

void Settings::set(Setting setting) {
  const auto found = std::ranges::find(entries, setting.key, &Setting::key);
  if (found == entries.end()) {
    entries.push_back(std::move(setting));
  } else {
    *found = std::move(setting);
  }
}

std::string Settings::text(const std::string& key) const {
  const Setting* setting = find(key);
  const auto* value = setting == nullptr ? nullptr : std::get_if<std::string>(&setting->value);
  return value == nullptr ? "" : *value;
}

double Settings::number(const std::string& key) const {
  const Setting* setting = find(key);
  return setting != nullptr && json_of(*setting).is_number() ? json_of(*setting).get<double>() : kNaN;
}

std::string Settings::identity() const {
  nlohmann::json sorted = nlohmann::json::object();
  for (const Setting& setting : entries) {
    if (setting.affects_results && !setting.is_default) sorted[setting.key] = json_of(setting);
  }
  return sorted.dump();
}

std::optional<std::string> difference(const Settings& first, const Settings& second,
                                      const std::string& first_name, const std::string& second_name) {
  const auto shown = [](const Setting* setting) {
    return setting == nullptr ? "not set" : json_of(*setting).dump();
  };
  for (const auto& [one, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    for (const Setting& setting : one->entries) {
      if (agree(setting, other->find(setting.key))) continue;
      return fmt::format("{} is {} in {} and {} in {}", setting.key, shown(first.find(setting.key)),
                         first_name, shown(second.find(setting.key)), second_name);
    }
  }
  return std::nullopt;
}

Json settings_as_json(const Settings& settings) {
  Json values = Json::object();
  for (const Setting& setting : settings.entries) values[setting.key] = json_of(setting);
  return values;
}

Settings settings_from_json(const Json& values, const Texts& defaults) {
  Settings settings;
  for (const auto& item : values.items()) {
    settings.entries.push_back(
        {item.key(), value_from(item.value()), std::ranges::count(defaults, item.key()) > 0});
  }
  return settings;
}

Texts keys_at_default(const Settings& settings) {
  Texts keys;
  for (const Setting& setting : settings.entries) {
    if (setting.is_default) keys.push_back(setting.key);
  }
  return keys;
}

}  // namespace mtbo
