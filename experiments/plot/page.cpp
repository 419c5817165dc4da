#include "experiments/plot/page.h"

#include <fmt/format.h>

#include <set>

#include "experiments/base/csv.h"
#include "experiments/base/table_text.h"
#include "experiments/plot/gnuplot.h"
#include "experiments/plot/html.h"
#include "experiments/plot/latex.h"

namespace mtbo {
namespace {

Table numbers_of(const Figure& figure) {
  Table table{{"series", "x", "y", "low", "high"}};
  const Grid& grid = figure.grid;
  for (std::size_t y = 0; y < grid.rows.size(); ++y) {
    for (std::size_t x = 0; x < grid.columns.size(); ++x)
      table.add({grid.rows[y], grid.columns[x], grid.values[y][x], kNaN, kNaN});
  }
  if (!grid.rows.empty()) return table;
  for (const Series& series : figure.series) {
    for (const Mark& mark : series.marks) {
      const Field x = figure.categories.empty() ? Field(mark.x)
                                                : Field(figure.categories[static_cast<std::size_t>(mark.x)]);
      table.add({series.label, x, mark.y.value, mark.y.low, mark.y.high});
    }
  }
  return table;
}

}  // namespace

void Figure::add_category(const std::string& label, const Estimate& value) {
  series.push_back({label, Series::Style::kPoints, {{static_cast<double>(categories.size()), value}}});
  categories.push_back(label);
}

PaperTable paper_table_of(const std::string& name, const std::vector<Section>& sections) {
  PaperTable table{name, "Intervals are 95%.", {}};
  for (const Section& section : sections) {
    if (table.columns.empty() && !section.table.rows.empty()) table.columns = section.table.columns;
    if (section.table.rows.empty() || section.table.columns != table.columns) continue;
    table.groups.push_back({section.title});
    for (const std::vector<Field>& row : section.table.rows)
      table.groups.back().rows.push_back({texts_of(row)});
  }
  return table;
}

std::string as_plain_text(const Page& page, bool with_topics) {
  std::string text;
  for (const Section& section : page.sections) {
    if (section.table.rows.empty() && section.notes.empty() && section.opening.empty()) continue;
    text += on_one_line(section.title) + "\n\n";
    for (const std::string& paragraph : section.opening) text += on_one_line(paragraph) + '\n';
    if (!section.opening.empty()) text += '\n';
    if (!section.table.rows.empty()) text += as_plain_text(section.table) + '\n';
    for (const std::string& note : section.notes) text += on_one_line(note) + '\n';
    if (!section.notes.empty()) text += '\n';
    for (const Topic& topic : section.topics) {
      if (with_topics)
        text += as_plain_text(
            Page{"", "", {{.title = topic.question, .table = topic.table, .opening = topic.notes}}});
    }
  }
  return text;
}

void prepare_figures(Page& page) {
  std::set<std::string> names;
  for (Section& section : page.sections) {
    for (Figure& figure : section.figures) {
      for (Series& series : figure.series) {
        std::erase_if(series.marks, [](const Mark& mark) {
          return !std::isfinite(mark.x) || !std::isfinite(mark.y.value);
        });
      }
      std::erase_if(figure.series, [](const Series& series) { return series.marks.empty(); });
    }
    std::erase_if(section.figures,
                  [](const Figure& figure) { return figure.series.empty() && figure.grid.rows.empty(); });
    std::erase_if(section.topics, [&](const Topic& topic) {
      return topic.notes.empty() && topic.table.rows.empty() &&
             std::ranges::count(section.figures, topic.question, &Figure::question) == 0;
    });
    for (Figure& figure : section.figures) {
      const std::string stem = figure.name = slug(figure.name);
      for (int copy = 2; !names.insert(figure.name).second; ++copy)
        figure.name = fmt::format("{}_{}", stem, copy);
    }
  }
}

std::optional<std::string> write_report(Page page, const Path& folder, const std::string& redraw) {
  make_folder(folder / "figures");
  prepare_figures(page);
  std::size_t num_figures = 0;
  for (Section& section : page.sections) {
    if (section.command.empty()) section.command = redraw;
    num_figures += section.figures.size();
    for (const Figure& figure : section.figures)
      write_file(folder / "figures" / (figure.name + ".csv"), as_csv(numbers_of(figure)));
  }
  std::optional<std::string> warning;
  if (const auto failures = draw_figures(page, folder / "figures"); !failures.empty()) {
    const std::string lost = failures.size() == num_figures
                                 ? "drew no figures"
                                 : fmt::format("failed on {} of {} figures, first {}", failures.size(),
                                               num_figures, failures.begin()->first);
    warning = fmt::format("gnuplot {}: {}. The tables are complete. Once gnuplot works, redraw with: {}",
                          lost, failures.begin()->second, redraw);
    for (Section& section : page.sections)
      std::erase_if(section.figures, [&](const Figure& figure) { return failures.contains(figure.name); });
    page.subtitle += fmt::format(" gnuplot {}; redraw with: {}", lost, redraw);
  }
  for (const PaperTable& table : page.paper_tables) {
    if (!table.columns.empty()) write_file(folder / (table.name + ".tex"), as_latex(table, page.latex_names));
  }
  write_file(folder / "report.html", as_html(page, folder / "figures"));
  return warning;
}

}  // namespace mtbo
