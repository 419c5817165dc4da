#include <array>

#include "experiments/cli/commands.h"
#include "experiments/cli/terminal.h"
#include "experiments/study/gate/formats.h"

namespace mtbo {

ExitStatus command_compare(const Arguments& arguments) {
  const auto margin =
      arguments.has("margin") ? std::optional(arguments.number("margin", {0, 1e12})) : std::nullopt;
  const Comparison comparison = compare_folders(arguments.positional[0], arguments.positional[1], {margin});
  print(as_plain_text(comparison));
  if (arguments.has("markdown")) write_output(arguments.text("markdown"), as_markdown(comparison));
  if (arguments.has("junit")) write_output(arguments.text("junit"), as_junit(comparison));
  if (arguments.has("json")) write_output(arguments.text("json"), as_json(comparison));
  constexpr std::array kStatuses{ExitStatus::kSuccess, ExitStatus::kInconclusive, ExitStatus::kIncomplete,
                                 ExitStatus::kRegression};
  return kStatuses[static_cast<int>(comparison.verdict)];
}

}  // namespace mtbo
