// This file puts the outcome of a cell, or of a whole study, into a few sentences.
#include <fmt/format.h>

#include <cmath>

#include "experiments/study/kinds/optimization/cell_tables.h"

namespace mtbo {
namespace {

std::string listed_in_words(const Texts& names) {
  constexpr std::size_t kMostNames = 4;
  if (names.size() > kMostNames) return fmt::format("{} methods", names.size());
  return names.size() == 1 ? names[0] : joined({names.begin(), names.end() - 1}) + " and " + names.back();
}

std::string sentence_on_score(const CellTables& tables, const Texts& ranked) {
  const Estimate score = tables.last(ranked[0], "score");
  const double best = score.value + tables.last(ranked[0], "regret").value;
  const bool is_tied = ranked.size() > 1 && tables.last(ranked[1], "score").value == score.value;
  return fmt::format(
      "{} {} a mean score of {}{}.", ranked[0],
      ranked.size() == 1 ? "has"
      : is_tied          ? "shares the lead, with"
                         : "leads, with",
      format_estimate(score),
      best > 0 ? fmt::format(", which is {:.0f}% of the best known score", 100 * score.value / best) : "");
}

std::string sentences_on_lead(const CellTables& tables, const Texts& ranked) {
  const Table lead = tables.versus(ranked[0], ranked[1]);
  const double p = lead.number("p_adjusted");
  if (std::isnan(lead.number("difference"))) return "";
  if (lead.number("num_pairs") < 2) return "One seed cannot tell whether a lead is chance.";
  if (std::isnan(p)) return "";
  std::string text = fmt::format(
      "It {} {}, the next best, by {} on the same seeds. Allowing for the number of comparisons in this "
      "study, that {} chance (p {}).",
      p < 0.05 ? "beats" : "leads", ranked[1], format_estimate(estimate_in(lead, "difference")),
      p < 0.05 ? "is unlikely to be" : "may be", p < 0.001 ? "< 0.001" : fmt::format("= {:.2g}", p));
  Texts beaten;
  for (std::size_t m = 2; m < ranked.size(); ++m) {
    if (tables.versus(ranked[0], ranked[m]).number("p_adjusted") < 0.05) beaten.push_back(ranked[m]);
  }
  if (!beaten.empty())
    text += fmt::format(" It is {}clearly ahead of {}.", p < 0.05 ? "also " : "", listed_in_words(beaten));
  return text;
}

std::string sentences_on_harm(const CellTables& tables, const Texts& ranked) {
  const double infeasible = tables.infeasible_percent(ranked[0]).value;
  if (!(infeasible >= 0.5)) return "";
  const std::string strictest = std::ranges::max(ranked, {}, [&](const std::string& label) {
    return std::fmax(tables.last(label, "strict_score").value, 0.0);
  });
  return fmt::format("Of its recommendations, {:.0f}% break a constraint.{}", infeasible,
                     strictest == ranked[0] ? "" : fmt::format(" If those count as 0, {} leads.", strictest));
}

}  // namespace

Texts answer_of(const CellTables& tables, const Texts& ranked) {
  if (std::isnan(tables.last(ranked[0], "score").value)) return {"No run has finished."};
  Texts sentences{sentence_on_score(tables, ranked),
                  ranked.size() > 1 ? sentences_on_lead(tables, ranked) : "",
                  sentences_on_harm(tables, ranked)};
  std::erase(sentences, "");
  return sentences;
}

Texts answer_across_cells(const StoredTables& stored,
                          const std::vector<std::pair<std::string, Estimate>>& ranks) {
  const std::string& leader = ranks[0].first;
  int first = 0;
  int clear = 0;
  for (const Table& comparisons : stored.by_cell("comparisons")) {
    const Table rows = comparisons.where("measure", "score").where("method", leader);
    if (rows.rows.empty() ||
        !std::ranges::all_of(rows.numbers("difference"), [](double lead) { return lead > 0; }))
      continue;
    ++first;
    clear +=
        static_cast<int>(std::ranges::all_of(rows.numbers("p_adjusted"), [](double p) { return p < 0.05; }));
  }
  return {fmt::format("{} has the best mean rank, {}, and {} follows with {}.", leader,
                      format_estimate(ranks[0].second), ranks[1].first, format_estimate(ranks[1].second)),
          fmt::format("It has the highest mean score in {} of the {} scenarios. In {} of them, its lead over "
                      "every other method is unlikely to be chance.",
                      first, stored.manifest.cells.size(), clear)};
}

}  // namespace mtbo
