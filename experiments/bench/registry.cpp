#include "experiments/bench/registry.h"

#include <fmt/format.h>

#include <set>

#include "engine/acquisition/acquisition_table.h"
#include "engine/methods/method_table.h"
#include "experiments/base/files.h"
#include "experiments/base/limits.h"
#include "experiments/base/text.h"
#include "experiments/bench/external_method.h"
#include "experiments/bench/profile_format.h"
#include "mtbo/errors.h"
#include "scenarios/scenario_table.h"

namespace mtbo {
namespace {

template <typename Entry>
void extend(std::vector<Entry>& entries, const std::vector<Entry>& more) {
  std::set<std::string> taken;
  for (const Entry& entry : more) {
    if (!taken.insert(entry.name).second)
      throw InputError(fmt::format("the name {} is taken", excerpt(entry.name)));
    std::erase_if(entries, [&](const Entry& built_in) { return built_in.name == entry.name; });
    entries.push_back(entry);
  }
}

}  // namespace

Extensions registry_with(const std::vector<ScenarioEntry>& more_scenarios,
                         const std::vector<MethodEntry>& more_methods, const Extensions& extensions) {
  Extensions known{built_in_methods(), built_in_scenarios(),
                   extensions.configure_class ? extensions.configure_class : configure_child_class};
  std::ranges::find(known.scenarios, std::string("recommender"), &ScenarioEntry::name)->configure =
      [](OptionReader& reader) { return recommender_recipe(reader, read_profile_key(reader)); };
  std::ranges::copy(more_methods, std::back_inserter(known.methods));
  known.methods.push_back(with_several_objectives(
      {"external", "any program that speaks the JSON-lines protocol", configure_external}));
  std::ranges::copy(more_scenarios, std::back_inserter(known.scenarios));
  extend(known.methods, extensions.methods);
  extend(known.scenarios, extensions.scenarios);
  return known;
}

Entrant read_entrant(MapReader& reader, const Extensions& known) {
  const std::string name = reader.name("name");
  const bool is_python =
      names_a_class(name) && std::ranges::count(known.methods, name, &MethodEntry::name) == 0;
  const MethodEntry method =
      is_python ? MethodEntry{name, "", [&](OptionReader& own) { return known.configure_class(own, name); }}
                : choose_entry(reader, "name", name, known.methods);
  Entrant entrant{
      .label = reader.name("label", is_python ? name.substr(name.find_last_of(":.") + 1) : method.name),
      .factory = method.configure(reader),
      .is_python_class = is_python};
  entrant.method_seed = reader.integer("method_seed", 0, {0, limits::kSeed});
  if (!reader.declares("offline_metrics"))
    entrant.all_offline_metrics =
        reader.choice("offline_metrics", method.takes_all_metrics ? "all" : "problem", {"problem", "all"}) ==
        "all";
  if (!reader.declares("budget") && reader.node("budget") != nullptr)
    entrant.own_budget = *reader.node("budget");
  entrant.version = method.version;
  entrant.settings = reader.finish();
  if (!is_python && !method.takes_several_objectives)
    entrant.single_objective_part = "the method " + method.name;
  for (const AcquisitionEntry& acquisition : kAcquisitions) {
    if (!acquisition.takes_several_objectives && entrant.settings.text("acquisition") == acquisition.name)
      entrant.single_objective_part = fmt::format("the acquisition {} of {}", acquisition.name, method.name);
  }
  const Setting* use = entrant.settings.find("uses_simulators");
  entrant.uses_simulators = method.uses_simulators && (use == nullptr || use->value != Setting::Value(false));
  std::erase_if(entrant.settings.entries,
                [&](const Setting& setting) { return is_python && setting.key == "name"; });
  entrant.settings.set({"name", method.name});
  entrant.input_files = reader.input_files();
  entrant.program_files = reader.program_files();
  entrant.program_digests = reader.program_digests();
  return entrant;
}

}  // namespace mtbo
