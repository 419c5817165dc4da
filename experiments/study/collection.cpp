#include "experiments/study/collection.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/numerics/parallel.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

struct ReadRun {
  std::optional<RunRecord> record{};
  std::optional<RunResult> result{};
};

ReadRun read_run(const Manifest& manifest, const RunStore& store, const RunAddress& run) {
  ReadRun read{store.read(run)};
  if (!read.record || read.record->failure) return read;
  RunRecord& record = *read.record;
  const auto interpret = kind_named(manifest.study).interpret;
  try {
    if (!record.output.tables.empty()) {
      read.result = {
          run.seed,
          interpret == nullptr ? std::vector<TracePoint>() : interpret(manifest, run, record.output.tables),
          record.cpu_seconds, record.wall_seconds};
    }
  } catch (const InputError&) {
    record.partial = true;
  }
  return read;
}

// `constants` has one row, for the columns that name the run.
Table under_header(Table table, const Table& constants, const Texts& header) {
  std::vector<Field> blank(header.size());
  std::vector<std::pair<std::size_t, std::size_t>> copies;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (constants.has(header[column])) {
      blank[column] = constants.rows[0][constants.index(header[column])];
    } else if (table.has(header[column])) {
      copies.emplace_back(column, table.index(header[column]));
    }
  }
  for (std::vector<Field>& row : table.rows) {
    std::vector<Field> placed = blank;
    for (const auto& [to, from] : copies) placed[to] = std::move(row[from]);
    row = std::move(placed);
  }
  table.columns = header;
  return table;
}

// Takes the tables out of the record.
Tables take_rows(RunRecord& record, const Manifest& manifest, const RunAddress& run,
                 const std::map<std::string, Texts>& headers) {
  Tables& tables = record.output.tables;
  tables["timings"] = {frozen_columns("timings"), {{record.cpu_seconds, record.wall_seconds}}};
  if (record.failure)
    tables["failures"] = {frozen_columns("failures"), {{record.output.round, *record.failure}}};
  Table constants{manifest.columns({"method", "seed"})};
  constants.add(run.cell.key(), {run.method.label, run.seed});
  Tables rows;
  for (const auto& [name, header] : headers)
    rows[name] = under_header(std::move(tables[name]), constants, header);
  return rows;
}

MethodResults collect_method(Results::State& state, const StoredCell& cell, const StoredMethod& method,
                             const RowSink& sink) {
  constexpr std::size_t kChunk = 64;
  const auto headers = headers_of(state.manifest);
  const std::vector<int> seeds = seeds_in(method.seeds);
  MethodResults results{method.label, method.name()};
  results.num_worlds = std::max(1, static_cast<int>(cell.survey.worlds.size()));
  for (std::size_t start = 0; start < seeds.size(); start += kChunk) {
    std::vector<ReadRun> chunk(std::min(kChunk, seeds.size() - start));
    std::vector<std::function<void()>> steps(chunk.size());
    parallel_for(static_cast<int>(chunk.size()), [&](int i) {
      const RunAddress run{cell, method, seeds[start + i]};
      std::optional<RunRecord>& record = (chunk[i] = read_run(state.manifest, *state.store, run)).record;
      if (record && sink) steps[i] = sink(run, take_rows(*record, state.manifest, run, headers));
      if (record) record->output.tables.clear();
    });
    for (std::size_t i = 0; i < chunk.size(); ++i) {
      auto& [record, result] = chunk[i];
      const int seed = seeds[start + i];
      if (steps[i]) steps[i]();
      state.has_partial_runs |= record && record->partial;
      if (result) {
        results.runs.push_back(std::move(*result));
      } else if (record && record->failure) {
        results.failures.push_back({seed, record->output.round, *record->failure});
      } else {
        results.missing.push_back({seed, seed});
      }
    }
  }
  results.missing = united(std::move(results.missing));
  return results;
}

void count_runs(const MethodResults& method, const std::string& subject, Results& results) {
  results.num_finished += method.runs.size();
  results.num_failed += method.failures.size();
  for (const SeedRange& range : method.missing) results.num_missing += range.size();
  if (!method.missing.empty())
    results.problems.push_back(fmt::format("{}: missing seeds {}", subject, list_seeds(method.missing)));
  if (!method.failures.empty()) {
    results.problems.push_back(fmt::format("{}: {} failed, first seed {}: {}", subject,
                                           method.failures.size(), method.failures[0].seed,
                                           method.failures[0].message));
  }
}

}  // namespace

const Results::State& state_of(const Results& results) {
  if (!results.state) throw InputError("these results hold no study; it was stopped before its first run");
  return *results.state;
}

std::map<std::string, Texts> headers_of(const Manifest& manifest) {
  const StudyKind& kind = kind_named(manifest.study);
  std::map<std::string, Texts> headers{
      {"failures", manifest.columns({"method", "seed", "round", "message"})},
      {"timings", manifest.columns({"method", "seed", "cpu_seconds", "wall_seconds"})}};
  for (const TableSchema& schema : kind.tables) {
    if (schema.is_needed != nullptr && !schema.is_needed(manifest)) continue;
    Texts columns = schema.columns;
    columns.insert(columns.begin() + schema.seed_position, "seed");
    if (kind.has_methods) columns.insert(columns.begin(), "method");
    if (kind.add_columns != nullptr) kind.add_columns(manifest, schema.name, columns);
    headers[schema.name] = manifest.columns(columns);
  }
  return headers;
}

Texts table_names_of(const Manifest& manifest) {
  Texts names;
  for (const auto& [name, header] : headers_of(manifest)) names.push_back(name);
  if (const auto derive = kind_named(manifest.study).derive) {
    derive(manifest, {}, true,
           [&](const std::string& name, const Table& /*empty*/) { names.push_back(name); });
  }
  return names;
}

bool is_done(const Manifest& manifest, const RunStore& store, const RunAddress& run) {
  const ReadRun read = read_run(manifest, store, run);
  return read.result && read.record->whole();
}

Results collect(Manifest manifest, std::shared_ptr<const RunStore> store, const RowSink& sink) {
  const auto state = std::make_shared<Results::State>(Results::State{std::move(manifest), std::move(store)});
  Results results{.study = state->manifest.study, .swept_keys = state->manifest.swept_keys, .state = state};
  for (const StoredCell& cell : state->manifest.cells) {
    CellResults collected{cell.scenario, cell.swept, cell.survey.problem, cell.survey.worlds};
    for (const StoredMethod& method : cell.methods) {
      collected.methods.push_back(collect_method(*state, cell, method, sink));
      count_runs(collected.methods.back(), state->manifest.title(cell, method), results);
    }
    results.cells.push_back(std::move(collected));
  }
  if (results.num_failed + results.num_missing > 0) results.status = Results::Status::kIncomplete;
  return results;
}

void derive_tables(const Results& results, const TableSink& sink, bool is_whole) {
  if (const auto derive = kind_named(results.study).derive)
    derive(state_of(results).manifest, results.cells, is_whole, sink);
}

void append(Table& table, Table part) {
  table.columns = std::move(part.columns);
  std::ranges::move(part.rows, std::back_inserter(table.rows));
}

StoredTables tables_of(const Results& results) {
  const auto derived = std::make_shared<std::optional<Tables>>();
  const Manifest& manifest = state_of(results).manifest;
  return {manifest, [&results, &manifest, derived](const std::string& name) {
            if (headers_of(manifest).contains(name)) return results.table(name);
            if (!*derived) {
              derive_tables(
                  results,
                  [&tables = derived->emplace()](const std::string& own, Table part) {
                    append(tables[own], std::move(part));
                  },
                  false);
            }
            return (*derived)->at(name);
          }};
}

}  // namespace mtbo
