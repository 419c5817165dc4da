#include "experiments/study/gate/formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "experiments/base/json.h"
#include "experiments/base/table_text.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

std::string interval_of(const Judgement& judgement) {
  return format_interval(judgement.difference.value, judgement.difference.low, judgement.difference.high);
}

Table table_of(const Comparison& comparison) {
  Table table{{"scenario", "method", "pairs", "baseline", "candidate", "difference [90%]", "margin", "CPU",
               "verdict"}};
  for (const ComparedCell& cell : comparison.cells) {
    const Judgement& judgement = cell.judgement;
    table.add({cell.scenario, cell.method, cell.pairing.differences.size(),
               format_rounded(cell.baseline_score), format_rounded(cell.candidate_score),
               interval_of(judgement), cell.pairing.margin,
               std::isfinite(cell.cpu_ratio) ? fmt::format("{:+.0f}%", 100 * (cell.cpu_ratio - 1)) : "",
               name_of(judgement.verdict) + (judgement.reason.empty() ? "" : ": " + judgement.reason)});
  }
  return table;
}

}  // namespace

std::string as_plain_text(const Comparison& comparison) {
  std::string text = as_plain_text(table_of(comparison)) + '\n';
  for (const std::string& note : comparison.notes) text += note + '\n';
  return text + fmt::format("Verdict: {}\n", name_of(comparison.verdict));
}

std::string as_markdown(const Comparison& comparison) {
  Table notes{{"Not compared"}};
  for (const std::string& note : comparison.notes) notes.add({note});
  return fmt::format("### mtbo compare: {}\n\n{}{}", name_of(comparison.verdict),
                     as_markdown(table_of(comparison)), notes.rows.empty() ? "" : "\n" + as_markdown(notes));
}

std::string as_junit(const Comparison& comparison) {
  const auto count = [&](Verdict verdict) {
    return std::ranges::count(comparison.cells, verdict,
                              [](const ComparedCell& cell) { return cell.judgement.verdict; });
  };
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "<testsuite name=\"mtbo compare\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
      comparison.cells.size(), count(Verdict::kRegression), count(Verdict::kMissing),
      count(Verdict::kInconclusive));
  for (const ComparedCell& cell : comparison.cells) {
    xml += fmt::format(R"(<testcase classname="{}" name="{}">)", escape_markup(cell.scenario),
                       escape_markup(cell.method));
    if (cell.judgement.verdict != Verdict::kPass) {
      constexpr std::array kElements{"", "skipped", "error", "failure"};
      // Some readers show the attribute, and others the content.
      xml += fmt::format(R"(<{0} message="{1}; difference {2}">{1}; difference {2}</{0}>)",
                         kElements[static_cast<int>(cell.judgement.verdict)],
                         escape_markup(cell.judgement.reason), interval_of(cell.judgement));
    }
    xml += "</testcase>\n";
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

std::string as_json(const Comparison& comparison) {
  Json result{
      {"verdict", name_of(comparison.verdict)}, {"cells", Json::array()}, {"notes", comparison.notes}};
  for (const ComparedCell& cell : comparison.cells) {
    const Judgement& judgement = cell.judgement;
    result["cells"].push_back(
        {{"scenario", cell.scenario},
         {"method", cell.method},
         {"verdict", name_of(judgement.verdict)},
         {"reason", judgement.reason},
         {"num_pairs", cell.pairing.differences.size()},
         {"baseline", cell.baseline_score},
         {"candidate", cell.candidate_score},
         {"difference", judgement.difference.value},
         {"low", judgement.difference.low},
         {"high", judgement.difference.high},
         {"margin", cell.pairing.margin},
         {"newly_infeasible", cell.pairing.newly_infeasible},
         {"newly_feasible", cell.pairing.newly_feasible},
         {"newly_harmful", cell.pairing.newly_harmful},
         {"newly_harmless", cell.pairing.newly_harmless},
         {"newly_failed", cell.pairing.newly_failed},
         {"baseline_failed", cell.pairing.baseline_failed},
         {"num_missing", cell.pairing.missing},
         {"seeds_needed", judgement.seeds_needed > 0 ? Json(judgement.seeds_needed) : Json()},
         {"cpu_ratio", cell.cpu_ratio}});
  }
  return result.dump(2) + '\n';
}

}  // namespace mtbo
