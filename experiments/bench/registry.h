#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "experiments/base/map_reader.h"
#include "mtbo/extensions.h"

namespace mtbo {

/// Returns the built-in methods and scenarios, with more of both from higher layers, and the extensions,
/// which replace built-in entries of the same name. Throws InputError if two extensions share a name.
Extensions registry_with(const std::vector<ScenarioEntry>& more_scenarios,
                         const std::vector<MethodEntry>& more_methods, const Extensions& extensions);

/// Returns the entry that `key` names.
template <typename Entry>
const Entry& choose_entry(MapReader& reader, const std::string& key, const std::string& fallback,
                          const std::vector<Entry>& entries) {
  Texts names;
  for (const Entry& entry : entries) names.push_back(entry.name);
  return *std::ranges::find(entries, reader.choice(key, fallback, names), &Entry::name);
}

/// An entrant is a method as a config gives it. Studies without methods have one, with an empty label.
struct Entrant {
  std::string label{};
  /// The settings include `name`.
  Settings settings{};
  MethodFactory factory{};
  int method_seed = 0;
  int version = 1;
  NamedFiles input_files{};
  NamedFiles program_files{};
  bool all_offline_metrics = false;
  /// These are the method's own keys of the budget, if it has any.
  std::optional<Node> own_budget{};
  /// This holds the digest of each piece of code that was given as text.
  std::map<std::string, std::string> program_digests{};
  bool uses_simulators = true;
  bool is_python_class = false;
  /// Unless the method can work on several objectives, this names what cannot.
  std::string single_objective_part{};
};

/// Throws InputError for an unknown method or a bad option.
Entrant read_entrant(MapReader& reader, const Extensions& known);

}  // namespace mtbo
