#include <array>
#include <iostream>

#include "experiments/cli/commands.h"
#include "experiments/study/gate/formats.h"

namespace mtbo {

ExitStatus command_compare(const Arguments& arguments) {
  const auto margin =
      arguments.has("margin") ? std::optional(arguments.number("margin", {0, 1e12})) : std::nullopt;
  const Comparison comparison = compare_folders(arguments.positional[0], arguments.positional[1], margin);
  std::cout << as_plain_text(comparison);
  if (arguments.has("markdown")) write_file(arguments.text("markdown"), as_markdown(comparison));
  if (arguments.has("junit")) write_file(arguments.text("junit"), as_junit(comparison));
  if (arguments.has("json")) write_file(arguments.text("json"), as_json(comparison));
  constexpr std::array kStatuses{ExitStatus::kSuccess, ExitStatus::kInconclusive, ExitStatus::kIncomplete,
                                 ExitStatus::kRegression};
  return kStatuses[static_cast<int>(comparison.verdict)];
}

}  // namespace mtbo
