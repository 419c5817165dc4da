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

  /// A number as the shortest text that reads back exactly; empty if it is missing.
  [[nodiscard]] std::string text() const;
  /// NaN if it is missing; none for a text that is no number.
  [[nodiscard]] std::optional<double> number() const;
  /// Whether the two are written alike.
  bool operator==(const Field& other) const;

 private:
  std::variant<std::string, double> value_;
};

using Texts = std::vector<std::string>;

/// Rows under named columns. Asking for a column that is absent throws InputError.
struct Table {
  Texts columns{};
  std::vector<std::vector<Field>> rows{};
  /// The file, for messages.
  std::string origin{};

  void add(std::vector<Field> fields) { rows.push_back(std::move(fields)); }
  void add(const Texts& prefix, const std::vector<Field>& fields);

  [[nodiscard]] bool has(const std::string& column) const;
  [[nodiscard]] std::size_t index(const std::string& column) const;
  [[nodiscard]] std::string text(const std::string& column, std::size_t row = 0) const;
  /// NaN for a missing value, or for a row past the end.
  [[nodiscard]] double number(const std::string& column, std::size_t row = 0) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& column) const;

  [[nodiscard]] Table where(const std::string& column, const Field& value) const;
  /// One table for each distinct value of the columns, in the order of first appearance.
  [[nodiscard]] std::vector<Table> split_by(const Texts& keys) const;
};

}  // namespace mtbo
