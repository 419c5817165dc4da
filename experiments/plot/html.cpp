#include "experiments/plot/html.h"

#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "experiments/base/table_text.h"

namespace mtbo {
namespace {

constexpr const char* kStyle = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 88rem; margin: 0 auto; padding: 1rem 1.25rem 3rem; }
h1 { margin-bottom: 0; } h2 { margin-top: 2.5rem; border-bottom: 1px solid #ddd; font-size: 1.25rem; }
h1, h2, p, code, figcaption { overflow-wrap: anywhere; } p { max-width: 60rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .7rem; text-align: left; vertical-align: top; border-bottom: 1px solid #e4e4e4; }
th { border-bottom: 2px solid #555; } td { white-space: nowrap; } td.long { white-space: normal; min-width: 16rem; }
.reproduced { color: #006b4f; font-weight: 600; } .not_reproduced { color: #b03a00; font-weight: 600; }
.figures { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(min(100%, 24rem), 1fr)); margin-top: 1.5rem; }
figure { margin: 0; } img { width: 100%; max-width: 34rem; }
figcaption, .quiet { font-size: .85rem; color: #555; } code { font-size: .9em; background: #f3f3f3; }
)";

std::string base64(const std::string& bytes) {
  namespace iterators = boost::archive::iterators;
  using Encoder =
      iterators::base64_from_binary<iterators::transform_width<std::string::const_iterator, 6, 8>>;
  return std::string(Encoder(bytes.begin()), Encoder(bytes.end())).append((3 - bytes.size() % 3) % 3, '=');
}

std::string table_html(const Table& table) {
  std::string html = "<div class=\"scroll\"><table><tr>";
  for (const std::string& column : table.columns) html += "<th>" + escape_markup(column) + "</th>";
  for (const auto& row : table.rows) {
    html += "</tr>\n<tr>";
    for (const std::string& cell : texts_of(row)) {
      const std::string kind = cell.ends_with("reproduced") ? slug(cell) : (cell.size() > 36 ? "long" : "");
      html +=
          fmt::format("<td{}>{}</td>", kind.empty() ? "" : " class=\"" + kind + "\"", escape_markup(cell));
    }
  }
  return html + "</tr></table></div>\n";
}

// As an image, an SVG can neither run a script nor clash with another's identifiers.
std::string figure_html(const Figure& figure, const std::string& command, const Path& folder) {
  return fmt::format(
      R"(<figure><img alt="{0}" src="data:image/svg+xml;base64,{1}"><figcaption>{2} )"
      R"(<a href="figures/{3}.svg">SVG</a> <a href="figures/{3}.pdf">PDF</a> <a href="figures/{3}.csv">CSV</a>)"
      "<br><code>{4}</code></figcaption></figure>\n",
      escape_markup(figure.title), base64(read_file(folder / (figure.name + ".svg"))),
      escape_markup(figure.caption), figure.name, escape_markup(command));
}

}  // namespace

std::string as_html(const Page& page, const Path& figure_folder) {
  std::string html = fmt::format(
      "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title><style>{1}</style></head><body>\n<h1>{0}</h1>\n<p class=\"quiet\">{2}</p>\n",
      escape_markup(page.title), kStyle, escape_markup(page.subtitle));
  for (const Section& section : page.sections) {
    html += "<h2>" + escape_markup(section.title) + "</h2>\n";
    for (const std::string& paragraph : section.opening) html += "<p>" + escape_markup(paragraph) + "</p>\n";
    if (!section.table.rows.empty()) html += table_html(section.table);
    for (const std::string& note : section.notes) html += "<p>" + escape_markup(note) + "</p>\n";
    html += "<div class=\"figures\">\n";
    for (const Figure& figure : section.figures) html += figure_html(figure, section.command, figure_folder);
    html += "</div>\n";
  }
  return html + "</body></html>\n";
}

}  // namespace mtbo
