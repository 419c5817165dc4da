#include "experiments/store/table_index.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/base/csv.h"
#include "experiments/base/text.h"
#include "experiments/store/migrations.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

double number_at(const Table& table, const char* column) {
  return table.rows.empty() ? kNaN : table.rows[0][table.index(column)].number().value_or(kNaN);
}

}  // namespace

bool fails_digest(const Manifest& manifest, const std::string& name, std::string_view text) {
  const auto known = manifest.table_digests.find(name);
  return known != manifest.table_digests.end() &&
         std::ranges::count(known->second, digest_of_lines(text)) == 0;
}

MappedTables map_tables(const Path& folder, const std::vector<TableSchema>& schemas) {
  Texts names{"failures", "timings"};
  for (const TableSchema& schema : schemas) names.push_back(schema.name);
  MappedTables tables;
  for (const std::string& name : names) {
    if (const Path path = folder / (name + ".csv"); std::filesystem::exists(path))
      tables[name] = std::make_shared<const MappedFile>(path);
  }
  return tables;
}

TableIndex::TableIndex(const Path& folder, const Manifest& manifest, std::vector<TableSchema> schemas,
                       const std::optional<MappedTables>& mapped)
    : folder_(folder), schemas_(std::move(schemas)) {
  for (const auto& [name, file] : mapped ? *mapped : map_tables(folder, schemas_)) {
    const Path path = folder / (name + ".csv");
    Indexed& table = tables_[name] = {file};
    if (fails_digest(manifest, name, table.file->text()))
      altered_[name] = path.string() + ": has changed since it was written";
    try {
      index(name, manifest, table);
    } catch (const InputError& error) {
      altered_[name] = error.what();
      with_strays_.insert(name);
    }
  }
}

TableIndex::Owner TableIndex::owner_of(const StoredCell& cell, const StoredMethod& method) {
  Owner owner = cell.key();
  owner.push_back(method.label);
  return owner;
}

void TableIndex::index(const std::string& name, const Manifest& manifest, Indexed& table) {
  const std::string origin = (folder_ / (name + ".csv")).string();
  std::string_view text = table.file->text();
  if (!text.ends_with('\n')) {
    altered_[name] = origin + ": is cut short";
    text = text.substr(0, text.rfind('\n') + 1);
  }
  CsvReader reader(text, ',', origin);
  if (const std::optional<CsvLine> header = reader.next())
    table.header = migrate_columns(name, header->fields);
  if (table.header.empty()) return;
  const Table head{table.header, {}, origin};
  for (const std::string& column : frozen_columns(name)) static_cast<void>(head.index(column));
  std::vector<std::size_t> naming;
  for (const std::string& column : manifest.columns()) naming.push_back(head.index(column));
  if (head.has("method")) naming.push_back(head.index("method"));
  const std::size_t seed_column = head.index("seed");
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    if (column != seed_column && std::ranges::count(naming, column) == 0) table.values.push_back(column);
  }
  std::map<Owner, std::vector<SeedRange>> planned;
  for (const StoredCell& cell : manifest.cells) {
    for (const StoredMethod& method : cell.methods) planned[owner_of(cell, method)] = method.seeds;
  }

  while (const std::optional<CsvLine> line = reader.next()) {
    const bool complete = line->fields.size() == table.header.size();
    Owner owner(manifest.swept_keys.size() + 2);
    for (std::size_t i = 0; complete && i < naming.size(); ++i) owner[i] = line->fields[naming[i]];
    const double seed = complete ? parse_number(line->fields[seed_column]).value_or(-1) : -1;
    const auto seeds = planned.find(owner);
    const auto holds_seed = [&](const SeedRange& range) { return range.first <= seed && seed <= range.last; };
    // An altered table cannot vouch for a run that nobody planned.
    if (seeds == planned.end() || seed < 0 || seed > limits::kSeed || seed != std::floor(seed) ||
        (altered_.contains(name) && std::ranges::none_of(seeds->second, holds_seed))) {
      if (!trimmed(line->text).empty()) with_strays_.insert(name);
      continue;
    }
    std::vector<std::string_view>& spans = table.spans[owner][static_cast<int>(seed)];
    if (spans.empty() || spans.back().end() != line->text.begin()) spans.push_back(line->text);
    spans.back() = {spans.back().begin(), line->text.end()};
  }
}

Table TableIndex::rows_of(const std::string& name, const RunAddress& run) const {
  Table rows{.origin = (folder_ / (name + ".csv")).string()};
  const auto found = tables_.find(name);
  if (found == tables_.end()) return rows;
  const Indexed& table = found->second;
  const auto runs = table.spans.find(owner_of(run.cell, run.method));
  if (runs == table.spans.end() || !runs->second.contains(run.seed)) return rows;
  for (const std::size_t column : table.values) rows.columns.push_back(table.header[column]);
  for (const std::string_view span : runs->second.at(run.seed)) {
    CsvReader reader(span, ',', rows.origin);
    while (std::optional<CsvLine> line = reader.next()) {
      std::vector<Field>& row = rows.rows.emplace_back();
      for (const std::size_t column : table.values) row.emplace_back(std::move(line->fields[column]));
    }
  }
  return rows;
}

std::optional<RunRecord> TableIndex::read(const RunAddress& run) const {
  const Table timings = rows_of("timings", run);
  RunRecord record{.cpu_seconds = number_at(timings, "cpu_seconds"),
                   .wall_seconds = number_at(timings, "wall_seconds")};
  for (const TableSchema& schema : schemas_) {
    Table rows = rows_of(schema.name, run);
    record.partial |= altered_.contains(schema.name) || (rows.rows.empty() && !schema.may_be_empty);
    if (!rows.rows.empty()) record.output.tables[schema.name] = std::move(rows);
  }
  if (!record.output.tables.empty()) return record;
  if (const Table failures = rows_of("failures", run); !failures.rows.empty()) {
    const double round = number_at(failures, "round");
    record.failure = failures.text("message");
    record.output.round = round >= 0 && round <= limits::kObservations ? static_cast<int>(round) : 0;
    return record;
  }
  return timings.rows.empty() ? std::nullopt : std::optional(record);
}

double TableIndex::wall_seconds(const RunAddress& run) const {
  return rows_of("failures", run).rows.empty() ? number_at(rows_of("timings", run), "wall_seconds") : kNaN;
}

std::vector<SeedRange> TableIndex::seeds_of(const StoredCell& cell, const StoredMethod& method) const {
  std::vector<SeedRange> seeds;
  for (const auto& [name, table] : tables_) {
    const auto runs = table.spans.find(owner_of(cell, method));
    if (runs == table.spans.end()) continue;
    for (const auto& [seed, spans] : runs->second) seeds.push_back({seed, seed});
  }
  return united(seeds);
}

}  // namespace mtbo
