#include "experiments/plot/html.h"

#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <utility>

#include "experiments/base/table_text.h"

namespace mtbo {
namespace {

constexpr const char* kStyle = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 88rem; margin: 0 auto; padding: 1rem 1.25rem 3rem; }
h1 { margin-bottom: 0; } h2 { margin-top: 2.5rem; border-bottom: 1px solid #ddd; font-size: 1.25rem; }
h1 { font-size: 1.6rem; } h3 { margin: 2.25rem 0 .5rem; font-size: 1.1rem; } .answer { font-size: 1.1rem; margin: .4rem 0; }
.head { display: flex; flex-wrap: wrap; gap: 1rem 2rem; align-items: flex-start; margin: 1.25rem 0; }
.head figure { flex: 1 1 22rem; max-width: 30rem; } .head .scroll { flex: 0 1 auto; max-width: 100%; }
nav { margin-top: 1.5rem; padding: .25rem 1rem; background: #f7f7f7; max-width: 58rem; } nav ul { padding-left: 1.25rem; margin: .5rem 0; }
h1, h2, h3, li, p, code, figcaption { overflow-wrap: anywhere; } p { max-width: 60rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .7rem; text-align: left; vertical-align: top; border-bottom: 1px solid #e4e4e4; }
th { border-bottom: 2px solid #555; } td { white-space: nowrap; } td:first-child { white-space: normal; } td.long { white-space: normal; min-width: 16rem; }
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
  if (table.rows.empty()) return "";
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
std::string figure_html(const Figure& figure, const Path& folder) {
  return fmt::format(
      R"(<figure><img alt="{0}" src="data:image/svg+xml;base64,{1}"><figcaption>{2} )"
      R"(<a href="figures/{3}.svg">SVG</a> <a href="figures/{3}.pdf">PDF</a> <a href="figures/{3}.csv">CSV</a>)"
      "</figcaption></figure>\n",
      escape_markup(figure.title), base64(read_file(folder / (figure.name + ".svg"))),
      escape_markup(figure.caption), figure.name);
}

std::string paragraphs_html(const Texts& paragraphs, const char* start = "<p>") {
  std::string html;
  for (const std::string& paragraph : paragraphs) html += start + escape_markup(paragraph) + "</p>\n";
  return html;
}

std::string figures_html(const Section& section, const std::string& question, const Path& folder) {
  std::string html;
  for (const Figure& figure : section.figures)
    html += figure.question == question ? figure_html(figure, folder) : "";
  return html;
}

std::string in_block(const char* kind, const std::string& html) {
  return html.empty() ? "" : fmt::format("<div class=\"{}\">\n{}</div>\n", kind, html);
}

std::string head_html(const Section& section, std::size_t number, const Path& folder) {
  const std::string heading = fmt::format("<h2 id=\"s{}\">{}</h2>\n", number, escape_markup(section.title));
  const std::string figures = figures_html(section, "", folder);
  if (section.topics.empty()) {
    return heading + paragraphs_html(section.opening) + table_html(section.table) +
           paragraphs_html(section.notes) + in_block("figures", figures);
  }
  return heading + paragraphs_html(section.opening, "<p class=\"answer\">") +
         in_block("head", figures + table_html(section.table)) + paragraphs_html(section.notes);
}

std::string topics_html(const Section& section, std::size_t number, const Path& folder) {
  std::string html;
  for (const Topic& topic : section.topics) {
    html += fmt::format("<h3 id=\"s{}-{}\">{}</h3>\n", number, &topic - section.topics.data(),
                        escape_markup(topic.question)) +
            paragraphs_html(topic.notes) + table_html(topic.table) +
            in_block("figures", figures_html(section, topic.question, folder));
  }
  return html;
}

// Lists the topics of the section that the contents stand in, and all later sections.
std::string contents_html(const Page& page, std::size_t place) {
  Texts entries;
  const auto add = [&](const std::string& target, const std::string& title) {
    entries.push_back(fmt::format("<li><a href=\"#s{}\">{}</a></li>\n", target, escape_markup(title)));
  };
  for (const Topic& topic : page.sections[place].topics)
    add(fmt::format("{}-{}", place, entries.size()), topic.question);
  for (std::size_t s = place + 1; s < page.sections.size(); ++s)
    add(std::to_string(s), page.sections[s].title);
  return entries.size() < 2
             ? ""
             : "<nav><p><strong>Contents</strong></p><ul>\n" + joined(entries, "") + "</ul></nav>\n";
}

}  // namespace

std::string as_html(const Page& page, const Path& figure_folder) {
  std::string html = fmt::format(
      "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title><style>{1}</style></head><body>\n<h1>{0}</h1>\n<p class=\"quiet\">{2}</p>\n",
      escape_markup(page.title), kStyle, escape_markup(page.subtitle));
  // The contents follow the answer, which is the first section that has a table.
  bool has_contents = false;
  for (std::size_t s = 0; s < page.sections.size(); ++s) {
    const Section& section = page.sections[s];
    html += head_html(section, s, figure_folder);
    if (!section.table.rows.empty() && !std::exchange(has_contents, true)) html += contents_html(page, s);
    html += topics_html(section, s, figure_folder);
    const bool is_last_of_command =
        s + 1 == page.sections.size() || page.sections[s + 1].command != section.command;
    if (is_last_of_command)
      html += "<p class=\"quiet\">This command draws the above again: <code>" +
              escape_markup(section.command) + "</code></p>\n";
  }
  return html + "</body></html>\n";
}

}  // namespace mtbo
