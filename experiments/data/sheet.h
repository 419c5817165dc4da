#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/base/text.h"
#include "mtbo/table.h"

namespace mtbo {

/// Holds a table as a person or a spreadsheet saved it. Bad input throws InputError with the file, the line
/// and the cause.
class Sheet {
 public:
  struct Line {
    int number = 0;
    /// The cells have no surrounding whitespace.
    Texts cells;
  };

  /// The header is the first line with the most of the `known` names, split by commas, semicolons or tabs.
  /// Empty lines and repeats of the header are left out. A text without any cell has no header.
  /// `wanted` describes the known names, for the message that no header was found.
  Sheet(std::string_view text, std::string origin, const Texts& known,
        std::string_view wanted = "'arm_name' or a parameter's column");

  /// Replaces the lines by those of the file's next part, so that a long file need not be held at once.
  void read_on(std::string_view text);

  [[nodiscard]] const std::string& origin() const { return origin_; }
  [[nodiscard]] const Texts& header() const { return header_; }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
  /// Returns the number of nonempty lines above the header.
  [[nodiscard]] int num_skipped() const { return num_skipped_; }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] bool has_decimal_commas() const { return comma_line_ > 0; }

  [[nodiscard]] std::optional<std::size_t> find(const std::string& column) const;
  [[nodiscard]] std::size_t index(const std::string& column) const;
  [[nodiscard]] const std::string& text(const Line& line, std::size_t column) const;
  /// Returns NaN for a blank cell, or one that reads NaN or NA.
  double number(const Line& line, std::size_t column) { return number(line, column, text(line, column)); }
  /// Reads a number from a part of a cell.
  double number(const Line& line, std::size_t column, const std::string& cell);
  /// Returns the cells of a column that are not blank.
  [[nodiscard]] Texts cells_under(std::size_t column) const;
  /// Refuses mixed decimal marks, and commas that might separate thousands. Call it after reading numbers.
  void check_decimal_marks() const;

  [[noreturn]] void refuse(int line, const std::string& cause) const;
  [[noreturn]] void refuse_header(const std::string& cause) const { refuse(header_line_, cause); }

 private:
  void require_utf8(std::string_view text) const;
  void read_lines(std::string_view text);
  bool find_header(std::string_view text, const Texts& known);

  std::string origin_;
  char separator_ = ',';
  int header_line_ = 0;
  int next_line_ = 1;
  int num_skipped_ = 0;
  /// Counts the header's cells as written, including empty ones at its end.
  std::size_t header_cells_ = 0;
  Texts header_;
  std::vector<Line> lines_;
  /// These are the first lines with a decimal point and a decimal comma, or 0 if there is none.
  int point_line_ = 0;
  int comma_line_ = 0;
  bool comma_is_certain_ = false;
};

}  // namespace mtbo
