#include "experiments/base/session.h"
#include "experiments/cli/commands.h"
#include "experiments/cli/terminal.h"
#include "experiments/study/explain/explanation.h"
#include "experiments/study/study_page.h"
#include "mtbo/run.h"

namespace mtbo {

ExitStatus command_explain(const Arguments& arguments) {
  const ExplainOptions options{arguments.has("method") ? arguments.text("method") : "",
                               arguments.integer("seed", {0, limits::kSeed}), arguments.all("where")};
  const Path folder = arguments.text("out");
  require_writable(folder);
  const Explanation explanation =
      explain(load_results(arguments.positional[0], arguments.control), options, arguments.extensions);
  write_explanation_tables(explanation, folder);
  print(as_plain_text(explanation.page, true));
  Session session(arguments.control);
  draw_page(explanation.page, folder, session, command_line("explain", arguments));
  print("Report: " + (folder / "report.html").string() + '\n');
  return ExitStatus::kSuccess;
}

}  // namespace mtbo
