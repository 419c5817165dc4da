#include "experiments/study/reproduce/reproduction.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/numerics/parallel.h"
#include "experiments/base/csv.h"
#include "experiments/store/manifest_file.h"
#include "experiments/study/collection.h"
#include "experiments/study/reproduce/claims.h"
#include "experiments/study/reproduce/paper_studies.h"
#include "experiments/study/study_page.h"
#include "mtbo/errors.h"
#include "mtbo/run.h"

namespace mtbo {
namespace {

constexpr const char* kMarkerFile = "reproduce.json";

using Studies = std::map<std::string, Results>;

// Returns the positions of a claim's cells, or none if `--set` has removed one of them from the study.
std::vector<std::size_t> cells_for(const ClaimMeasure& claim, const Manifest& manifest) {
  if (claim.cells.empty()) return {0};
  std::vector<std::size_t> positions;
  for (const Setting& wanted : claim.cells) {
    const auto found = std::ranges::find_if(manifest.cells, [&](const StoredCell& cell) {
      Settings settings = cell.conditions.scenario;
      settings.set({"label", cell.scenario});
      const Setting* own = settings.find(wanted.key);
      return own != nullptr && own->value == wanted.value;
    });
    if (found == manifest.cells.end()) return {};
    positions.push_back(found - manifest.cells.begin());
  }
  return positions;
}

Cells evidence_in(const std::string& table_name, const StoredTables& stored) {
  Cells cells = stored.by_cell(table_name);
  if (table_name != "curves") return cells;
  const Cells bounds = stored.by_cell("bounds");
  for (std::size_t c = 0; c < cells.size(); ++c) {
    Table both{{"model", "prior", "seed", "num_online", "num_offline", "true_mse"}};
    const auto append = [&](const Table& table, const char* name, const char* value) {
      for (std::size_t row = 0; row < table.rows.size(); ++row) {
        both.add({table.text(name, row), table.text("prior", row), table.text("seed", row),
                  table.text("num_online", row), table.text("num_offline", row), table.text(value, row)});
      }
    };
    append(cells[c], "model", "true_mse");
    append(bounds[c], "curve", "mse");
    cells[c] = std::move(both);
  }
  return cells;
}

constexpr const char* kClaimsFile = "claims.csv";
constexpr const char* kSource =
    "The findings, their values and the section numbers come from a third party's summary of the paper. The "
    "abstract is the paper's own, and the appendix is from the authors' code.";

std::string rule_of(const Threshold& threshold) {
  return fmt::format("{} {}", threshold.above ? "above" : "below", threshold.value);
}

Table judge_claims(const Studies& studies, Texts& untested) {
  std::map<Texts, Cells> tables;
  const auto is_at_hand = [&](const ClaimMeasure& evidence) {
    const auto results = studies.find(evidence.study);
    if (results == studies.end() || std::ranges::count(results->second.table_names(), evidence.table) == 0 ||
        cells_for(evidence, results->second.state->manifest).empty())
      return false;
    Cells& cells = tables[{evidence.study, evidence.table}];
    if (cells.empty()) cells = evidence_in(evidence.table, tables_of(results->second));
    return true;
  };
  std::vector<std::pair<const Claim*, bool>> testable;
  for (const Claim& claim : claims()) {
    if (is_at_hand(claim.evidence)) {
      testable.emplace_back(&claim, is_at_hand(claim.control));
    } else if (studies.contains(claim.evidence.study)) {
      untested.push_back(claim.name);
    }
  }
  const auto measure = [&](const ClaimMeasure& evidence) {
    const Manifest& manifest = studies.at(evidence.study).state->manifest;
    Cells cells;
    for (const std::size_t cell : cells_for(evidence, manifest))
      cells.push_back(tables.at({evidence.study, evidence.table})[cell]);
    return measure_claim(evidence.measure, cells, manifest.cells[0].num_worlds());
  };
  Table judged{{"claim", "paper", "measured", "low", "high", "verdict", "statistic", "rule", "study", "kind",
                "control", "control_case", "control_measured", "control_low", "control_high", "paper_value",
                "caveat"}};
  judged.rows.resize(testable.size());
  parallel_for(static_cast<int>(testable.size()), [&](int i) {
    const auto& [claim, has_control] = testable[i];
    const Threshold& threshold = claim->threshold;
    const Estimate found = measure(claim->evidence);
    const Estimate control = has_control ? measure(claim->control) : Estimate();
    judged.rows[i] = {claim->name,
                      claim->paper,
                      found.value,
                      found.low,
                      found.high,
                      verdict_on(threshold, found),
                      claim->statistic,
                      rule_of(threshold),
                      claim->evidence.study,
                      claim->kind,
                      has_control ? verdict_on(threshold, control) : "",
                      claim->control_case,
                      control.value,
                      control.low,
                      control.high,
                      claim->paper_value,
                      claim->caveat};
  });
  return judged;
}

std::string tally(const Table& rows) {
  const auto count = [&](const char* verdict) { return rows.where("verdict", verdict).rows.size(); };
  const auto untested =
      std::ranges::count(claims(), std::string("paper"), &Claim::kind) - std::ssize(rows.rows);
  return fmt::format("{} reproduced, {} not reproduced, {} inconclusive{}.", count("reproduced"),
                     count("not_reproduced"), count("inconclusive"),
                     untested > 0 ? fmt::format(", {} not tested", untested) : "");
}

// A finding whose source is in doubt has a mark, which `caveats_of` explains.
std::string finding_in(const Table& rows, std::size_t row) {
  return rows.text("paper", row) + (rows.has("caveat") && !rows.text("caveat", row).empty() ? " (*)" : "");
}

Texts caveats_of(const Table& rows) {
  Texts notes;
  for (std::size_t row = 0; row < rows.rows.size() && rows.has("caveat"); ++row) {
    if (!rows.text("caveat", row).empty())
      notes.push_back(fmt::format("(*) {}. {}", rows.text("paper", row), rows.text("caveat", row)));
  }
  return notes;
}

Section claims_section(const std::string& title, const Table& rows) {
  const bool has_controls = rows.has("control");
  Section section{title, {{"verdict", "the paper finds", "statistic", "holds if", "measured [95%]"}}};
  if (has_controls)
    section.table.columns.insert(section.table.columns.end(), {"the paper's value", "control", "which is"});
  for (std::size_t i = 0; i < rows.rows.size(); ++i) {
    std::vector<Field> row{rows.text("verdict", i), finding_in(rows, i), rows.text("statistic", i),
                           rows.text("rule", i), format_estimate(estimate_in(rows, "measured", i))};
    for (const char* column : {"paper_value", "control", "control_case"}) {
      if (has_controls) row.emplace_back(rows.text(column, i));
    }
    section.table.add(std::move(row));
  }
  return section;
}

// Verdicts by the rules of release 1.0 stay, until `mtbo reproduce` has added the controls that today's need.
bool has_old_claims(const Path& folder) {
  return std::filesystem::exists(folder / kClaimsFile) && !read_table(folder / kClaimsFile).has("kind");
}

std::vector<Section> claims_sections(const Path& folder, const Studies& studies) {
  if (has_old_claims(folder)) {
    if (std::ranges::none_of(studies, [](const auto& study) { return study.first.ends_with("_control"); })) {
      Section section = claims_section("Claims", read_table(folder / kClaimsFile));
      section.notes = {
          "These are by the rules of release 1.0. `mtbo reproduce` into this folder judges them again.",
          kSource};
      return {section};
    }
    keep_copy(folder / kClaimsFile, "old");
  }
  Texts untested;
  const Table judged = judge_claims(studies, untested);
  write_file(folder / kClaimsFile, as_csv(judged));
  std::vector sections{
      claims_section("The paper's findings", judged.where("kind", "paper")),
      claims_section("Variants and extensions, which do not count", judged.where("kind", "extension")),
      claims_section("Properties of the world, which do not count", judged.where("kind", "world"))};
  sections[0].notes = {
      tally(judged.where("kind", "paper")), kSource,
      "A verdict needs the whole interval, over independent worlds, on one side of the threshold. A "
      "control is the same test where the claim is false by construction, so it must not reproduce. A "
      "share of a gap is left empty where the MTGP is no better than the online kernel."};
  std::ranges::copy(caveats_of(judged.where("kind", "paper")), std::back_inserter(sections[0].notes));
  if (!untested.empty())
    sections[0].notes.push_back("Not tested, since these settings lack their scenarios: " + joined(untested) +
                                ".");
  std::erase_if(sections,
                [](const Section& section) { return section.table.rows.empty() && section.notes.empty(); });
  return sections;
}

}  // namespace

bool is_reproduction(const Path& folder) { return std::filesystem::exists(folder / kMarkerFile); }

void start_reproduction(const Path& folder) {
  if (is_reproduction(folder)) return;
  if (!is_unused(folder))
    throw InputError(folder.string() + ": holds other files; choose a new or empty folder");
  make_folder(folder);
  write_file(folder / kMarkerFile, Json{{"format_version", 1}}.dump() + '\n');
}

std::string claims_as_text(const Path& folder, const Page& page) {
  const Table all = read_table(folder / kClaimsFile);
  if (!all.has("kind")) return as_plain_text(Page{"", "", {page.sections[0]}});
  const Table rows = all.where("kind", "paper");
  if (rows.rows.empty())
    return as_plain_text(Page{"", "", {page.sections[0], claims_section("Tests that do not count", all)}});
  Section section{"The paper's findings",
                  {{"verdict", "measured [95%]", "holds if", "control", "the paper finds"}}};
  for (std::size_t i = 0; i < rows.rows.size(); ++i) {
    section.table.add({rows.text("verdict", i), format_estimate(estimate_in(rows, "measured", i)),
                       rows.text("rule", i), rows.text("control", i), finding_in(rows, i)});
  }
  section.notes = page.sections[0].notes;
  section.notes.push_back(fmt::format("The report has {} more tests, of variants and of the world.",
                                      all.rows.size() - rows.rows.size()));
  return as_plain_text(Page{"", "", {section}});
}

Page side_by_side(const std::vector<Path>& folders) {
  Section section{"The paper's findings", {{"the paper finds", "holds if"}}};
  std::vector<Table> sides;
  for (const Path& folder : folders) {
    if (!is_reproduction(folder))
      throw InputError(folder.string() + ": is no reproduction, as the others are");
    if (has_old_claims(folder))
      throw InputError(folder.string() +
                       ": has the verdicts of release 1.0; `mtbo reproduce` into it judges them again");
    sides.push_back(read_table(folder / kClaimsFile).where("kind", "paper"));
    section.table.columns.insert(section.table.columns.end(), {shown_path(folder), "measured [95%]"});
    section.opening.push_back(shown_path(folder) + ": " + tally(sides.back()));
  }
  for (const Claim& claim : claims()) {
    if (claim.kind != "paper") continue;
    std::vector<Field> row{claim.paper + (claim.caveat.empty() ? "" : " (*)"), rule_of(claim.threshold)};
    for (const Table& side : sides) {
      const Table own = side.where("claim", claim.name);
      row.emplace_back(own.rows.empty() ? "not tested" : own.text("verdict"));
      row.emplace_back(format_estimate(estimate_in(own, "measured")));
    }
    section.table.add(std::move(row));
  }
  section.notes = caveats_of(sides[0]);
  section.notes.emplace_back(kSource);
  return {"Letham and Bakshy (2019) on several families of world",
          "Each folder's own report has the evidence.",
          {section},
          {paper_table_of("claims", {section})}};
}

Page judge_reproduction(const Path& folder, const Control& control) {
  Studies studies;
  for (const PaperStudy& study : paper_studies(false)) {
    if (has_manifest(folder / study.name)) studies[study.name] = refresh(folder / study.name, control);
  }
  Page page{
      "Letham and Bakshy (2019) on a synthetic recommender",
      "The paper's data are private, so this tests its findings and does not match its numbers. The paper is "
      "Bayesian Optimization for Policy Search via Online-Offline Experimentation, JMLR 20(145).",
      claims_sections(folder, studies)};
  page.paper_tables = {paper_table_of("claims", {page.sections[0]})};
  for (const PaperStudy& study : paper_studies(false)) {
    const Path own = folder / study.name;
    if (!studies.contains(study.name) || study.heading.empty()) continue;
    for (Section& section : study_page(studies.at(study.name)).sections) {
      section.title = study.heading + ": " + section.title;
      section.command =
          fmt::format("mtbo run {} --out {} && mtbo report {}", shell_word((own / "config.yaml").string()),
                      shell_word(own.string()), shell_word(folder.string()));
      for (Figure& figure : section.figures) {
        if (study.name == "pooling" || study.name == "mechanisms" || study.name == "low_rank")
          figure.name = study.name + "_" + figure.name;
        if (study.name == "learning_curves_pool") figure.name = "pool_" + figure.name;
      }
      page.sections.push_back(std::move(section));
    }
  }
  return page;
}

}  // namespace mtbo
