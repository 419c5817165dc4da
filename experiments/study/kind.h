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

/// One run. It fills the study's tables, which come with their columns.
using StudyRecipe = std::function<void(const RunInput&, RunOutput&)>;

/// Takes the parts of tables, each table's in their order. A table without rows comes as one empty part.
using TableSink = std::function<void(const std::string& name, Table part)>;

/// All of one kind of study. Each folder of kinds/ defines one, and kinds/kind_table.h has a row for it.
struct StudyKind {
  std::string name;
  /// Those that each run adds rows to.
  std::vector<TableSchema> tables;
  /// Reads the kind's own keys.
  StudyRecipe (*configure)(MapReader& reader, const Budget& budget);
  std::vector<Section> (*sections)(const StoredTables& tables);
  /// Whether it runs the config's methods, and so needs each world's best score.
  bool has_methods = false;
  /// Adds to a table's own columns those that its file has besides.
  void (*add_columns)(const Manifest& manifest, const std::string& table, Texts& columns) = nullptr;
  /// Gives a finished run's tables those columns, and reads its trace. Throws InputError if it is not whole.
  std::vector<TracePoint> (*interpret)(const Manifest& manifest, const RunAddress& run,
                                       Tables& tables) = nullptr;
  /// The tables of statistics over runs. Unless `is_whole`, it may leave out rows that no report shows.
  void (*derive)(const Manifest& manifest, const std::vector<CellResults>& cells, bool is_whole,
                 const TableSink& sink) = nullptr;
  /// Of a kind with methods: the rows of a finished run.
  void (*write_log)(const RunLog& log, const Problem& problem, Tables& tables) = nullptr;

  /// Without it, the tables of its sections are summary.tex.
  std::vector<PaperTable> (*paper_tables)(const StoredTables& tables) = nullptr;

  [[nodiscard]] Tables blank_tables() const {
    Tables blank;
    for (const TableSchema& schema : tables) blank[schema.name] = {schema.columns};
    return blank;
  }
};

/// Throws InputError if there is none.
const StudyKind& kind_named(const std::string& name);

}  // namespace mtbo
