#include "experiments/store/manifest.h"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/base/settings_json.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

std::string plain_spelling(const Node& node) {
  const std::optional<double> number = parse_number(node.text);
  std::string text = number ? format_number(*number) : lower_case(node.text);
  if (text == "yes" || text == "no") text = text == "yes" ? "true" : "false";
  Texts parts;
  for (const Node& item : node.items) parts.push_back(item.key + ":" + plain_spelling(item));
  if (node.kind == Node::Kind::kMap) std::ranges::sort(parts);
  return fmt::format("{}[{}]", text, joined(parts));
}

bool spelled_alike(const std::string& first, const std::string& second) {
  try {
    return first == second || plain_spelling(parse_yaml(first, "")) == plain_spelling(parse_yaml(second, ""));
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

std::optional<std::string> difference(const Conditions& first, const Conditions& second,
                                      const std::string& first_name, const std::string& second_name) {
  for (const auto& [prefix, part] :
       {std::pair("scenario.", &Conditions::scenario), std::pair("budget.", &Conditions::budget),
        std::pair("", &Conditions::study)}) {
    if (const auto found = difference(first.*part, second.*part, first_name, second_name))
      return prefix + *found;
  }
  if (first.version != second.version) {
    return fmt::format("scenario.version is {} in {} and {} in {}", first.version, first_name, second.version,
                       second_name);
  }
  if (first.inputs != second.inputs)
    return fmt::format("its input files have other contents in {} than in {}", first_name, second_name);
  return std::nullopt;
}

const StoredMethod* StoredCell::find(const std::string& label) const {
  const auto found = std::ranges::find(methods, label, &StoredMethod::label);
  return found == methods.end() ? nullptr : &*found;
}

const StoredMethod* StoredCell::baseline() const {
  if (!chosen_baseline.empty()) return find(chosen_baseline);
  const auto found = std::ranges::find(methods, "online_only", &StoredMethod::name);
  return found == methods.end() ? nullptr : &*found;
}

Settings StoredCell::budget_of(const StoredMethod& method) const {
  Settings budget = conditions.budget;
  const Setting* own = method.settings.find("budget");
  if (const auto* nested = own == nullptr ? nullptr : std::get_if<Setting::Nested>(&own->value)) {
    for (const Setting& setting : settings_from_json(parse_json(nested->json), {}).entries)
      budget.set(setting);
  }
  return budget;
}

std::optional<int> StoredCell::last_round(const StoredMethod& method) const {
  const Settings budget = budget_of(method);
  return budget.number("cost") > 0 ? std::nullopt : std::optional(static_cast<int>(budget.number("rounds")));
}

Texts StoredCell::key() const {
  Texts values{scenario};
  values.insert(values.end(), swept.begin(), swept.end());
  return values;
}

const StoredCell* Manifest::find(const StoredCell& like) const {
  auto found = std::ranges::find_if(cells, [&](const StoredCell& cell) {
    return cell.scenario == like.scenario && cell.swept == like.swept;
  });
  if (found != cells.end()) return &*found;
  // Letter case counts in some values, such as a command's words, so the settings have the last word.
  found = std::ranges::find_if(cells, [&](const StoredCell& cell) {
    return cell.scenario == like.scenario && std::ranges::equal(cell.swept, like.swept, spelled_alike) &&
           !difference(cell.conditions, like.conditions, "", "");
  });
  return found == cells.end() ? nullptr : &*found;
}

std::string Manifest::title(const StoredCell& cell) const {
  return cell_title(cell.scenario, swept_keys, cell.swept);
}

std::string Manifest::title(const StoredCell& cell, const StoredMethod& method) const {
  return title(cell) + (method.label.empty() ? "" : ", " + method.label);
}

Texts Manifest::columns(const Texts& more) const {
  Texts names{"scenario"};
  names.insert(names.end(), swept_keys.begin(), swept_keys.end());
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

std::string cell_title(const std::string& label, const Texts& swept_keys, const Texts& swept) {
  Texts parts;
  for (std::size_t i = 0; i < swept.size(); ++i) {
    const std::string& key = swept_keys[i];
    parts.push_back(fmt::format("{} = {}", key.substr(key.find('.') + 1), swept[i]));
  }
  return parts.empty() ? label : fmt::format("{} ({})", label, joined(parts));
}

}  // namespace mtbo
