#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace mtbo {

/// A number or a text in a table. A number that is not finite is missing.
class Field {
 public:
  Field() = default;
  Field(std::string text) : value_(std::move(text)) {}
  Field(const char* text) : value_(std::string(text)) {}
  Field(double number) : value_(number) {}
  Field(int number) : value_(static_cast<double>(number)) {}
  Field(std::size_t number) : value_(static_cast<double>(number)) {}

  /// Returns the text, which for a number is the shortest that reads back exactly, or empty if missing.
  [[nodiscard]] std::string text() const;
  /// Returns the field as a number: NaN if it is missing, and nullopt if it is text that is not a number.
  [[nodiscard]] std::optional<double> number() const;
  /// Fields are equal if they are written alike.
  bool operator==(const Field& other) const;

 private:
  std::variant<std::string, double> value_;
};

using Texts = std::vector<std::string>;

/// Rows under named columns. Asking for a column that is absent throws InputError.
struct Table {
  Texts columns{};
  std::vector<std::vector<Field>> rows{};
  /// Error messages name this file as the table's source.
  std::string origin{};

  void add(std::vector<Field> fields) { rows.push_back(std::move(fields)); }
  void add(const Texts& prefix, const std::vector<Field>& fields);

  [[nodiscard]] bool has(const std::string& column) const;
  [[nodiscard]] std::size_t index(const std::string& column) const;
  [[nodiscard]] std::string text(const std::string& column, std::size_t row = 0) const;
  /// Returns NaN for a missing value, or for a row past the end.
  [[nodiscard]] double number(const std::string& column, std::size_t row = 0) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& column) const;

  [[nodiscard]] Table where(const std::string& column, const Field& value) const;
  /// Returns one table for each distinct combination of values in `keys`, in the order of first appearance.
  [[nodiscard]] std::vector<Table> split_by(const Texts& keys) const;
};

}  // namespace mtbo
