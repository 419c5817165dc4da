#include "experiments/plot/gnuplot.h"

#include <boost/algorithm/string/replace.hpp>
#include <span>

#include "engine/numerics/parallel.h"
#include "experiments/base/child_process.h"
#include "experiments/plot/figure_script.h"

namespace mtbo {
namespace {

// Returns the cause of a failure, or an empty text.
std::string run_gnuplot(std::span<const std::string> scripts, const Path& folder) {
  constexpr ChildProcess::Seconds kPatience(300);
  try {
    // gnuplot fails on a default terminal that it lacks, and version 6 crashes on a locale that is not
    // generated.
    ChildProcess gnuplot({"gnuplot", "--default-settings"}, kPatience, folder.string(), {},
                         {"GNUTERM=dumb", "LC_ALL=C"});
    gnuplot.send("set encoding utf8\n");
    for (const std::string& script : scripts) gnuplot.send(script);
    if (!gnuplot.finish(kPatience)) gnuplot.fail("failed");
  } catch (const ChildError& error) {
    return error.what();
  }
  return "";
}

}  // namespace

std::map<std::string, std::string> draw_figures(const Page& page, const Path& folder) {
  const Looks looks = choose_looks(page);
  Texts names;
  Texts scripts;
  for (const Section& section : page.sections) {
    for (const Figure& figure : section.figures) {
      names.push_back(figure.name);
      scripts.push_back(script_of(chart_of(figure, looks), page.style));
    }
  }
  const int count = static_cast<int>(names.size());
  const int batches = std::min({available_threads(), count, 8});
  Texts causes(count);
  parallel_for(batches, [&](int batch) {
    const int first = batch * count / batches;
    const int last = (batch + 1) * count / batches;
    const bool has_failed = !run_gnuplot(std::span(scripts).subspan(first, last - first), folder).empty();
    for (int i = first; i < last; ++i) {
      if (has_failed) causes[i] = run_gnuplot(std::span(scripts).subspan(i, 1), folder);
      const Path svg = folder / (names[i] + ".svg");
      if (causes[i].empty() && !std::filesystem::is_regular_file(svg)) causes[i] = "it wrote no file";
      // gnuplot does not escape `>`, and XML forbids `]]>` in text.
      if (causes[i].empty()) write_file(svg, boost::replace_all_copy(read_file(svg), "]]>", "]]&gt;"));
    }
  });
  std::map<std::string, std::string> failures;
  for (int i = 0; i < count; ++i) {
    if (!causes[i].empty()) failures[names[i]] = causes[i];
  }
  return failures;
}

}  // namespace mtbo
