#pragma once

#include <string>
#include <utility>
#include <vector>

namespace mtbo {

/// One cell of a new row. A number that is not finite becomes an empty cell.
struct Field {
  Field(std::string value) : text(std::move(value)) {}
  Field(const char* value) : text(value) {}
  Field(double value);
  Field(int value) : text(std::to_string(value)) {}
  Field(std::size_t value) : text(std::to_string(value)) {}

  std::string text;
};

using Texts = std::vector<std::string>;

/// Rows of text under named columns. Asking for a column that is absent throws InputError.
struct Table {
  Texts columns{};
  std::vector<Texts> rows{};
  /// The file, for messages.
  std::string origin{};

  void add(const std::vector<Field>& fields) { add({}, fields); }
  void add(Texts prefix, const std::vector<Field>& fields);

  [[nodiscard]] std::size_t index(const std::string& column) const;
  [[nodiscard]] const std::string& text(const std::string& column, std::size_t row = 0) const;
  /// NaN for an empty cell, or for a row past the end.
  [[nodiscard]] double number(const std::string& column, std::size_t row = 0) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& column) const;

  [[nodiscard]] Table where(const std::string& column, const Field& value) const;
  /// One table for each distinct value of the columns, in the order of first appearance.
  [[nodiscard]] std::vector<Table> split_by(const Texts& keys) const;
};

/// Aligned for a terminal.
std::string as_plain_text(const Table& table);
std::string as_markdown(const Table& table);

}  // namespace mtbo
