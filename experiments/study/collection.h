#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "experiments/study/kind.h"

namespace mtbo {

struct Results::State {
  Manifest manifest;
  std::shared_ptr<const RunStore> store;
  /// This is true if a run lacks some of its rows, or has them from an altered table.
  bool has_partial_runs = false;
};

/// Throws InputError for the results of a study that was stopped before its first run.
const Results::State& state_of(const Results& results);

/// Returns the header of each table that runs add rows to.
std::map<std::string, Texts> headers_of(const Manifest& manifest);
/// Returns the names of those tables and of the derived ones.
Texts table_names_of(const Manifest& manifest);

/// Returns whether a study need not do a run again.
bool is_done(const Manifest& manifest, const RunStore& store, const RunAddress& run);

/// Any thread may give a sink one run's rows, under the headers of `headers_of`. The sink returns a step, and
/// the steps are called in the order of the runs.
using RowSink = std::function<std::function<void()>(const RunAddress& run, Tables rows)>;

/// Reads every run of the manifest, holding few of their tables in memory at a time.
Results collect(Manifest manifest, std::shared_ptr<const RunStore> store, const RowSink& sink = {});

/// Makes the tables of statistics over the runs.
void derive_tables(const Results& results, const TableSink& sink, bool is_whole = true);
/// Adds a part to its table.
void append(Table& table, Table part);

/// Returns the tables for a report, which are made from the runs on demand. `results` must outlive them.
StoredTables tables_of(const Results& results);

}  // namespace mtbo
