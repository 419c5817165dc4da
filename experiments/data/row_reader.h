#pragma once

#include <map>

#include "experiments/data/arm_reader.h"
#include "experiments/data/user_data.h"

namespace mtbo {

/// Turns the lines of a sheet into rows, one for each result. Bad input throws InputError with the line.
class RowReader {
 public:
  /// `data` must have its layout, and must outlive this object. `arms` has the parameters of
  /// each arm if the sheet lacks them.
  RowReader(UserData& data, const ArmsByName& arms);

  void read(const Sheet::Line& line);

 private:
  [[nodiscard]] const std::string& cell(std::size_t column) const { return sheet_.text(*line_, column); }
  /// Returns an empty string if the column is absent, or if the row ends before it.
  [[nodiscard]] std::string optional_cell(Column column) const;
  [[noreturn]] void refuse_cell(std::size_t column, const std::string& what) const;
  [[nodiscard]] int source_of_line() const;
  [[nodiscard]] std::optional<RunState> state_of_line() const;
  [[nodiscard]] std::string metric_of_line(int source) const;
  [[nodiscard]] ResultColumns columns_of_line(int source) const;
  DataRow result_of(DataRow row, int source, const ResultColumns& columns);
  void read_rate(const ResultColumns& columns, DataRow& row);
  double number_in(std::string text, std::size_t column, const std::string& metric);

  UserData& data_;
  Sheet& sheet_;
  const Layout& layout_;
  ArmReader arms_;
  const Sheet::Line* line_ = nullptr;
  /// This has the first line on which each metric has a number, and whether that has a percent sign.
  std::map<std::string, std::pair<int, bool>> notations_;
};

}  // namespace mtbo
