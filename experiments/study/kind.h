#pragma once

#include <functional>
#include <string>
#include <vector>

#include "experiments/bench/schedule.h"
#include "experiments/plot/page.h"
#include "experiments/store/run_store.h"
#include "experiments/store/stored_tables.h"
#include "mtbo/results.h"

namespace mtbo {

/// A recipe does one run. It fills the study's tables, which already have their columns.
using StudyRecipe = std::function<void(const RunInput&, RunOutput&)>;

/// A sink takes each table in consecutive parts. A table without rows comes as one empty part.
using TableSink = std::function<void(const std::string& name, Table part)>;

/// This defines one kind of study. Each folder of kinds/ defines one, and kinds/kind_table.h has a row for
/// it.
struct StudyKind {
  std::string name;
  /// Each run adds rows to these tables.
  std::vector<TableSchema> tables;
  /// Reads the kind's own keys.
  StudyRecipe (*configure)(MapReader& reader, const Budget& budget);
  std::vector<Section> (*sections)(const StoredTables& tables);
  /// This is true if the kind runs the config's methods, and so needs each world's best score.
  bool has_methods = false;
  /// Extends a table's header with the columns that are derived when its file is written.
  void (*add_columns)(const Manifest& manifest, const std::string& table, Texts& columns) = nullptr;
  /// Adds the derived columns to a finished run's tables, and returns its trace. Throws InputError if the run
  /// is incomplete.
  std::vector<TracePoint> (*interpret)(const Manifest& manifest, const RunAddress& run,
                                       Tables& tables) = nullptr;
  /// Makes the tables of statistics over runs. Unless `is_whole`, it may leave out rows that no report shows.
  void (*derive)(const Manifest& manifest, const std::vector<CellResults>& cells, bool is_whole,
                 const TableSink& sink) = nullptr;
  /// Writes the rows of a finished run. Only a kind with methods has this function.
  void (*write_log)(const RunLog& log, const Problem& problem, Tables& tables) = nullptr;

  /// Returns the LaTeX tables. Without this function, the tables of the sections become summary.tex.
  std::vector<PaperTable> (*paper_tables)(const StoredTables& tables) = nullptr;

  [[nodiscard]] Tables blank_tables() const {
    Tables blank;
    for (const TableSchema& schema : tables) {
      if (schema.is_needed == nullptr) blank[schema.name] = {schema.columns};
    }
    return blank;
  }
};

/// Throws InputError if no kind has that name.
const StudyKind& kind_named(const std::string& name);

}  // namespace mtbo
