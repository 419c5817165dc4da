#include "experiments/store/stored_tables.h"

#include <map>

namespace mtbo {

std::vector<Table> StoredTables::by_cell(const std::string& name) const {
  Table whole = read(name);
  std::vector<Table> parts(manifest.cells.size(), {whole.columns, {}, whole.origin});
  std::map<Texts, std::size_t> positions;
  for (std::size_t cell = 0; cell < parts.size(); ++cell) positions[manifest.cells[cell].key()] = cell;
  const Texts keys = manifest.columns();
  for (std::vector<Field>& row : whole.rows) {
    Texts key;
    for (const std::string& column : keys) key.push_back(row[whole.index(column)].text());
    if (const auto found = positions.find(key); found != positions.end())
      parts[found->second].rows.push_back(std::move(row));
  }
  return parts;
}

}  // namespace mtbo
