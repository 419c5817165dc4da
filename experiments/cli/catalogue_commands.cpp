#include <iostream>

#include "experiments/base/table_text.h"
#include "experiments/cli/commands.h"
#include "experiments/study/config/config.h"
#include "experiments/study/plan.h"

namespace mtbo {

ExitStatus command_list(const Arguments& arguments) {
  const Extensions known = catalogue(arguments.extensions);
  Table table{{"Scenarios:", ""}};
  for (const ScenarioEntry& entry : known.scenarios) table.add({"  " + entry.name, entry.summary});
  table.add({"Methods:", ""});
  for (const MethodEntry& entry : known.methods) table.add({"  " + entry.name, entry.summary});
  table.add({"Configs:", ""});
  for (const ShippedConfig& config : shipped_configs()) {
    // A config's first line is a comment that says what it is for.
    table.add(
        {"  " + std::string(config.name), std::string(config.text.substr(2, config.text.find('\n') - 2))});
  }
  std::cout << as_plain_text(table);
  return ExitStatus::kSuccess;
}

ExitStatus command_show(const Arguments& arguments) {
  std::cout << shipped_config(arguments.positional[0]);
  return ExitStatus::kSuccess;
}

}  // namespace mtbo
