#include "experiments/base/table_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/base/text.h"

namespace mtbo {

Texts texts_of(const std::vector<Field>& row) {
  Texts texts;
  texts.reserve(row.size());
  for (const Field& field : row) texts.push_back(field.text());
  return texts;
}

std::string as_plain_text(const Table& table) {
  std::vector<Texts> lines{table.columns};
  for (const auto& row : table.rows) lines.push_back(texts_of(row));
  std::vector<std::size_t> widths(table.columns.size());
  for (const Texts& line : lines) {
    for (std::size_t c = 0; c < line.size(); ++c) widths[c] = std::max(widths[c], line[c].size());
  }
  std::string text;
  for (const Texts& line : lines) {
    for (std::size_t c = 0; c < line.size(); ++c) {
      text += c + 1 < line.size() ? fmt::format("{:{}}  ", on_one_line(line[c]), widths[c])
                                  : on_one_line(line[c]);
    }
    text += '\n';
  }
  return text;
}

std::string as_markdown(const Table& table) {
  const auto line = [](const Texts& fields) {
    std::string text = "|";
    for (const std::string& field : fields) {
      text += ' ';
      for (const char letter : on_one_line(field)) {
        if (std::string_view(R"(\`*_[]<>|&~@#$)").find(letter) != std::string_view::npos) text += '\\';
        text += letter;
      }
      text += " |";
    }
    return text + '\n';
  };
  std::string text = line(table.columns) + line(Texts(table.columns.size(), "---"));
  for (const auto& row : table.rows) text += line(texts_of(row));
  return text;
}

}  // namespace mtbo
