#include "experiments/study/tabulate.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/numerics/parallel.h"
#include "experiments/base/csv.h"
#include "experiments/base/text.h"
#include "experiments/store/record.h"
#include "experiments/study/kinds/optimization/derived_tables.h"

namespace mtbo {
namespace {

using Headers = std::map<std::string, Texts>;

Headers headers_of(const Manifest& manifest) {
  const bool has_methods = manifest.study == kOptimization;
  Headers headers{{"failures", manifest.columns({"method", "seed", "round", "message"})},
                  {"timings", manifest.columns({"method", "seed", "cpu_seconds", "wall_seconds"})}};
  for (const auto& [name, table] : study_named(manifest.study).tables) {
    Texts columns = table.columns;
    const auto names_a_model = [](const std::string& column) {
      return column == "model" || column == "curve" || column == "prior";
    };
    columns.insert(std::ranges::find_if_not(columns, names_a_model), "seed");
    if (has_methods) columns.insert(columns.begin(), "method");
    headers[name] = manifest.columns(columns);
  }
  if (!has_methods) return headers;
  headers["trace"].emplace_back("regret");
  Texts& columns = headers["observations"];
  for (const StoredCell& cell : manifest.cells) {
    for (const Json& parameter : cell.survey.at("problem").at("parameters")) {
      const std::string name = parameter.at("name");
      if (std::ranges::find(columns, name) == columns.end()) columns.push_back(name);
    }
  }
  return headers;
}

// The rows of a run's table under a file's header. `constants` has one row, for the other columns.
std::string lines_of(const Table& table, const Table& constants, const Texts& header) {
  Texts line(header.size());
  std::vector<std::pair<std::size_t, std::size_t>> copies;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (std::ranges::count(constants.columns, header[column]) > 0) {
      line[column] = constants.text(header[column]);
    } else if (std::ranges::count(table.columns, header[column]) > 0) {
      copies.emplace_back(column, table.index(header[column]));
    }
  }
  std::string text;
  for (const Texts& row : table.rows) {
    for (const auto& [to, from] : copies) line[to] = row[from];
    text += csv_line(line);
  }
  return text;
}

struct Digested {
  bool present = false;
  std::optional<std::string> failure;
  std::optional<RunOutcome> outcome;
  std::map<std::string, std::string> lines;
};

Digested digest_run(const Path& folder, const Manifest& manifest, const StoredCell& cell,
                    const StoredMethod& method, int seed, const Headers& headers) {
  std::optional<RunRecord> record = read_record(folder, cell, method, seed);
  if (!record) return {};
  Digested result{true, record->failure, {}, {}};
  std::map<std::string, Table>& tables = record->output.tables;
  tables["timings"].columns = {"cpu_seconds", "wall_seconds"};
  tables["timings"].add({record->cpu_seconds, record->wall_seconds});
  if (record->failure) {
    tables["failures"].columns = {"round", "message"};
    tables["failures"].add({record->output.round, *record->failure});
  } else if (manifest.study == kOptimization) {
    add_regret(tables["trace"], cell.world_fact(seed, "best_score"));
    result.outcome = outcome_of(tables["trace"], tables["diagnostics"], seed);
  }
  Table constants{manifest.columns({"method", "seed"})};
  constants.add(cell.key(), {method.label, seed});
  for (const auto& [name, header] : headers) result.lines[name] = lines_of(tables[name], constants, header);
  return result;
}

std::string list_seeds(const std::vector<SeedRange>& seeds) {
  constexpr std::size_t kMostShown = 20;
  Texts parts;
  for (const SeedRange& range : coalesced(seeds)) {
    if (parts.size() == kMostShown) return joined(parts) + " and more";
    parts.push_back(range.size() == 1 ? std::to_string(range.first)
                                      : fmt::format("{}-{}", range.first, range.last));
  }
  return joined(parts);
}

class TableWriter {
 public:
  TableWriter(const Path& folder, const Manifest& manifest)
      : folder_(folder), manifest_(manifest), headers_(headers_of(manifest)) {
    for (const auto& [name, header] : headers_) {
      files_.try_emplace(name, folder / (name + ".csv")).first->second.write(csv_line(header));
    }
  }

  MethodOutcomes append(const StoredCell& cell, const StoredMethod& method) {
    constexpr int kChunk = 64;
    const std::vector<int> seeds = method.seeds();
    MethodOutcomes outcomes{.method = &method};
    std::vector<SeedRange> missing;
    std::string first_failure;
    for (std::size_t start = 0; start < seeds.size(); start += kChunk) {
      std::vector<Digested> chunk(std::min<std::size_t>(kChunk, seeds.size() - start));
      parallel_for(static_cast<int>(chunk.size()), [&](int i) {
        chunk[i] = digest_run(folder_, manifest_, cell, method, seeds[start + i], headers_);
      });
      for (std::size_t i = 0; i < chunk.size(); ++i) {
        const int seed = seeds[start + i];
        for (const auto& [name, text] : chunk[i].lines) files_.at(name).write(text);
        if (!chunk[i].present) missing.push_back({seed, seed});
        if (chunk[i].failure && outcomes.num_failed++ == 0)
          first_failure = fmt::format("seed {}: {}", seed, *chunk[i].failure);
        if (chunk[i].outcome) outcomes.runs.push_back(std::move(*chunk[i].outcome));
      }
    }
    const std::string subject = manifest_.title(cell) + (method.label.empty() ? "" : ", " + method.label);
    if (!missing.empty())
      completeness_.problems.push_back(fmt::format("{}: missing seeds {}", subject, list_seeds(missing)));
    if (outcomes.num_failed > 0) {
      completeness_.problems.push_back(
          fmt::format("{}: {} failed, first {}", subject, outcomes.num_failed, first_failure));
    }
    completeness_.missing += missing.size();
    completeness_.failed += outcomes.num_failed;
    completeness_.finished += seeds.size() - missing.size() - outcomes.num_failed;
    return outcomes;
  }

  Completeness commit() {
    for (auto& [name, file] : files_) file.commit();
    return completeness_;
  }

 private:
  const Path& folder_;
  const Manifest& manifest_;
  Headers headers_;
  std::map<std::string, AtomicFile> files_;
  Completeness completeness_;
};

}  // namespace

Completeness derive_tables(const Path& folder, const Manifest& manifest) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (AtomicFile::is_unfinished(entry.path())) std::filesystem::remove(entry.path());
  }
  TableWriter writer(folder, manifest);
  std::vector<CellOutcomes> outcomes;
  for (const StoredCell& cell : manifest.cells) {
    outcomes.push_back({&cell, {}});
    for (const StoredMethod& method : cell.methods)
      outcomes.back().methods.push_back(writer.append(cell, method));
  }
  if (manifest.study == kOptimization) {
    for (const auto& [name, table] : derived_tables(manifest, outcomes))
      write_file(folder / (name + ".csv"), as_csv(table));
  }
  return writer.commit();
}

std::vector<Table> read_by_cell(const Path& folder, const Manifest& manifest, const std::string& name) {
  Table whole = read_table(folder / (name + ".csv"));
  std::vector<Table> parts(manifest.cells.size(), {whole.columns, {}, whole.origin});
  std::map<Texts, std::size_t> positions;
  for (std::size_t cell = 0; cell < parts.size(); ++cell) positions[manifest.cells[cell].key()] = cell;
  const Texts keys = manifest.columns();
  for (Texts& row : whole.rows) {
    Texts key;
    for (const std::string& column : keys) key.push_back(row[whole.index(column)]);
    if (const auto found = positions.find(key); found != positions.end())
      parts[found->second].rows.push_back(std::move(row));
  }
  return parts;
}

}  // namespace mtbo
