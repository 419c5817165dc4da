#include "experiments/plot/latex.h"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>
#include <map>

#include "experiments/base/table_text.h"
#include "experiments/plot/typesetting.h"

namespace mtbo {
namespace {

// In units of the font's size: a first column that leaves room for two of numbers in a two-column page.
constexpr double kWidestLabel = 11;

std::string escaped(const std::string& text) {
  static const std::map<char32_t, std::string> commands{{'\\', "\\textbackslash{}"},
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
  // Those that pdflatex has in its default encoding.
  constexpr std::u32string_view kKnown =
      U"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿČčŁłŘřŠšŽž×±°–—‘’“”…";
  const std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(on_one_line(text));
  // After the end of a row, these would be read as its option.
  std::string result = text.starts_with('[') || text.starts_with('*') ? "{}" : "";
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const char32_t letter = letters[i];
    const bool starts_a_word = i == 0 || letters[i - 1] == ' ' || letters[i - 1] == '[';
    if (letter == '-' && starts_a_word && letters[i + 1] >= '0' && letters[i + 1] <= '9') {
      result += "$-$";
    } else if (commands.contains(letter)) {
      result += commands.at(letter);
    } else if (letter < 128 || kKnown.find(letter) != std::u32string_view::npos) {
      if (std::u32string_view(U"#$%&_{}").find(letter) != std::u32string_view::npos) result += '\\';
      result += boost::locale::conv::utf_to_utf<char>(std::u32string(1, letter));
      // No ligature of dashes or quotes.
      if ((letter == '-' || letter == '\'') && letters[i + 1] == letter) result += "{}";
    } else {
      result += fmt::format("(U+{:04X})", static_cast<std::uint32_t>(letter));
    }
  }
  return result;
}

std::string cell_of(const std::string& text, double width) {
  Texts lines = wrapped(text, width);
  if (lines.size() < 2) return escaped(text);
  std::ranges::transform(lines, lines.begin(), escaped);
  return "\\begin{tabular}[t]{@{}l@{}}" + joined(lines, "\\\\") + "\\end{tabular}";
}

}  // namespace

std::string as_latex(const PaperTable& table) {
  const std::size_t columns = table.columns.size();
  Texts header = table.columns;
  std::ranges::transform(header, header.begin(), escaped);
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
      if (row.is_best) cells.at(1) = "\\textbf{" + cells[1] + "}";
      text += joined(cells, " & ") + " \\\\\n";
    }
  }
  return text + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace mtbo
