#include "experiments/plot/latex.h"

#include <fmt/format.h>

#include <map>

#include "experiments/base/table_text.h"
#include "experiments/plot/typesetting.h"

namespace mtbo {
namespace {

// A first column of this width, in units of the font's size, leaves room for two columns of numbers in one
// column of a two-column page.
constexpr double kWidestLabel = 10;

const std::map<char32_t, std::string>& commands() {
  static const std::map<char32_t, std::string> all{{'\\', "\\textbackslash{}"},
                                                   {'~', "\\textasciitilde{}"},
                                                   {'^', "\\textasciicircum{}"},
                                                   {'<', "\\textless{}"},
                                                   {'>', "\\textgreater{}"},
                                                   {'|', "\\textbar{}"},
                                                   {'"', "\\texttt{\\char34}"},
                                                   {'`', "\\textasciigrave{}"},
                                                   {U'ρ', "$\\rho$"},
                                                   {U'α', "$\\alpha$"},
                                                   {U'β', "$\\beta$"},
                                                   {U'λ', "$\\lambda$"},
                                                   {U'σ', "$\\sigma$"},
                                                   {U'²', "$^2$"},
                                                   {U'−', "$-$"}};
  return all;
}

// pdflatex stops at a letter that its default encoding lacks.
std::string settable(const std::string& text) {
  constexpr std::u32string_view kKnown =
      U"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿČčŁłŘřŠšŽž×±°–—‘’“”…";
  return with_letters(on_one_line(text), [&](char32_t letter) {
    const bool is_known = commands().contains(letter) || kKnown.find(letter) != std::u32string_view::npos;
    return is_known ? "" : fmt::format("(U+{:04X})", static_cast<std::uint32_t>(letter));
  });
}

std::string escaped(const std::string& text) {
  // After the end of a row, a leading `[` or `*` would be read as its option.
  std::string result = text.starts_with('[') || text.starts_with('*') ? "{}" : "";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char byte = text[i];
    const bool starts_a_word = i == 0 || text[i - 1] == ' ' || text[i - 1] == '[';
    if (byte == '-' && starts_a_word && text[i + 1] >= '0' && text[i + 1] <= '9') {
      result += "$-$";
    } else if (const auto code = static_cast<unsigned char>(byte); code < 128 && commands().contains(code)) {
      result += commands().at(code);
    } else {
      if (std::string_view("#$%&_{}").find(byte) != std::string_view::npos) result += '\\';
      result += byte;
      // The braces keep two dashes or quotes from forming a ligature.
      if ((byte == '-' || byte == '\'') && text[i + 1] == byte) result += "{}";
    }
  }
  return with_letters(
      result, [](char32_t letter) { return commands().contains(letter) ? commands().at(letter) : ""; });
}

std::string cell_of(const std::string& text, double width) {
  // The text is wrapped before letters become codes, so that no line ends inside a code.
  Texts lines =
      wrapped(text, width, [](std::string_view part) { return width_of(settable(std::string(part))); });
  for (std::string& line : lines) line = escaped(settable(line));
  if (lines.size() < 2) return joined(lines);
  return "\\begin{tabular}[t]{@{}l@{}}" + joined(lines, "\\\\") + "\\end{tabular}";
}

}  // namespace

std::string as_latex(const PaperTable& table, const std::map<std::string, std::string>& latex_names) {
  const std::size_t columns = table.columns.size();
  Texts header = table.columns;
  for (std::string& name : header) name = cell_of(name, &name == header.data() ? kWidestLabel : 24);
  std::string text = fmt::format(
      "% {}\n% Needs \\usepackage{{booktabs}}.\n\\begin{{tabular}}{{@{{}}l{}@{{}}}}\n\\toprule\n{} \\\\\n",
      on_one_line(table.caption), std::string(columns - 1, 'r'), joined(header, " & "));
  for (const PaperTable::Group& group : table.groups) {
    text += "\\midrule\n";
    if (table.groups.size() > 1)
      text += fmt::format("\\multicolumn{{{}}}{{@{{}}l}}{{\\textit{{{}}}}} \\\\\n", columns,
                          cell_of(group.title, 22));
    for (const PaperTable::Row& row : group.rows) {
      Texts cells;
      for (const std::string& cell : row.cells)
        cells.push_back(cell_of(cell, cells.empty() ? kWidestLabel : 24));
      // The braces keep a leading `[` or `*` from being read as an option of the row above.
      if (latex_names.contains(row.cells[0])) cells[0] = "{" + latex_names.at(row.cells[0]) + "}";
      if (row.is_best) cells.at(1) = "\\textbf{" + cells[1] + "}";
      text += joined(cells, " & ") + " \\\\\n";
    }
  }
  return text + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace mtbo
