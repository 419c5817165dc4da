#include "experiments/base/csv.h"
#include "experiments/base/session.h"
#include "experiments/base/text.h"
#include "experiments/cli/commands.h"
#include "experiments/cli/terminal.h"
#include "experiments/study/joint_report.h"
#include "experiments/study/reproduce/reproduction.h"
#include "experiments/study/study_page.h"
#include "mtbo/errors.h"
#include "mtbo/run.h"

namespace mtbo {
namespace {

ReportOptions read_report_options(const Arguments& arguments) {
  ReportOptions options;
  for (const std::string& list : arguments.all("methods")) {
    for (const std::string& label : CsvReader(list, ',', "--methods").next().value_or(CsvLine()).fields)
      options.methods.push_back(trimmed(label));
  }
  for (const auto& [flag, names] :
       {std::pair("name", &options.names), {"latex-name", &options.latex_names}}) {
    for (const std::string& pair : arguments.all(flag)) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos)
        throw InputError("--" + std::string(flag) + " needs LABEL=NAME, but got " + excerpt(pair));
      (*names)[pair.substr(0, equals)] = pair.substr(equals + 1);
    }
  }
  if (arguments.has("baseline")) options.baseline = arguments.text("baseline");
  if (arguments.has("width")) options.style.width = arguments.number("width", {1, 100});
  if (arguments.has("font-size")) options.style.font_size = arguments.number("font-size", {4, 72});
  options.validate();
  return options;
}

}  // namespace

ExitStatus command_report(const Arguments& arguments) {
  const ReportOptions options = read_report_options(arguments);
  const bool is_apart = arguments.has("out");
  if (!is_apart && arguments.positional.size() > 1)
    throw InputError("a report on several folders needs --out DIR");
  const Path folder = is_apart ? arguments.text("out") : arguments.positional[0];
  const bool chooses = !options.methods.empty() || !options.names.empty() || !options.baseline.empty() ||
                       !options.latex_names.empty();

  Page page;
  if (std::ranges::any_of(arguments.positional, is_reproduction)) {
    if (chooses)
      throw InputError(
          "a reproduction takes no choice of methods, names or baseline; the folders of its studies do");
    page = is_apart ? side_by_side({arguments.positional.begin(), arguments.positional.end()})
                    : judge_reproduction(folder, arguments.control);
    if (is_apart) start_report_folder(folder);
  } else if (is_apart || chooses) {
    std::vector<Results> all;
    for (const std::string& given : arguments.positional)
      all.push_back((is_apart ? load_results : refresh)(given, arguments.control));
    const JointReport joint = report_on(all, options);
    if (is_apart) write_report_tables(joint.results, folder);
    page = joint.page;
  } else {
    page = study_page(refresh(folder, arguments.control));
  }
  page.style = options.style;
  if (!is_reproduction(folder)) print(as_plain_text(page));
  Session session(arguments.control);
  const bool is_drawn = draw_page(page, folder, session, command_line("report", arguments));
  print("Report: " + (folder / "report.html").string() + '\n');
  return is_drawn ? ExitStatus::kSuccess : ExitStatus::kBadInput;
}

}  // namespace mtbo
