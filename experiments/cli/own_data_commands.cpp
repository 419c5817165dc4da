// This file has the commands that work on a user's own data: fit, suggest and size.
#include <fmt/format.h>

#include <iostream>

#include "experiments/advisor/fit_output.h"
#include "experiments/advisor/states.h"
#include "experiments/base/csv.h"
#include "experiments/base/program.h"
#include "experiments/base/text.h"
#include "experiments/cli/commands.h"
#include "experiments/cli/terminal.h"

namespace mtbo {
namespace {

Experiment experiment_of(const Arguments& arguments) {
  const Texts& files = arguments.positional;
  DataOptions options{arguments.all("where")};
  if (arguments.has("arms")) {
    options.arms_origin = arguments.text("arms");
    options.arms = read_file(options.arms_origin, limits::kDataBytes);
  }
  return Experiment::load(files[0], files.size() > 1 ? files[1] : "", options);
}

int seed_of(const Arguments& arguments) { return arguments.integer("seed", {0, limits::kSeed}, 0); }

// This is the folder of --out, which only the same inputs may write again.
class AdviceFolder {
 public:
  /// `inputs` is a digest of the files that were read.
  AdviceFolder(const Arguments& arguments, std::string command, std::string inputs)
      : arguments_(arguments), command_(std::move(command)), folder_(arguments.text("out")) {
    for (const auto& [flag, values] : arguments.flags) {
      if (flag != "out" && flag != "threads" && flag != "predict") inputs += flag + joined(values);
    }
    digest_ = digest_of(inputs + program_digest());
    const bool own =
        std::filesystem::exists(marker()) && read_file(marker()).find(digest_) != std::string::npos;
    if (!own && !is_unused(folder_)) {
      throw InputError(
          folder_.string() +
          ": holds other files or results, which are never overwritten; choose a new or empty folder");
    }
    require_writable(folder_);
  }

  void write(const Json& content, const Tables& tables, const Page& page) const {
    make_folder(folder_);
    Json stored{{"format_version", 1}, {"program_version", program_version()}, {"inputs_digest", digest_}};
    stored.update(content);
    write_file(marker(), stored.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
    for (const auto& [name, table] : tables) write_file(folder_ / (name + ".csv"), as_csv(table));
    if (const auto warning = write_report(page, folder_, command_line(command_, arguments_)))
      say("warning: " + *warning);
    print("Report: " + (folder_ / "report.html").string() + '\n');
  }

 private:
  [[nodiscard]] Path marker() const { return folder_ / (command_ + ".json"); }

  const Arguments& arguments_;
  std::string command_;
  Path folder_;
  std::string digest_;
};

// Returns whether standard output appends to a data file whose last line has no line break, as it can in
// `suggest >> data.csv`.
bool appends_to_an_open_line(const Path& data) {
  std::error_code no_file;
  if (!std::filesystem::equivalent(data, "/dev/stdout", no_file)) return false;
  const std::string text = read_file(data);
  return !text.empty() && text.back() != '\n';
}

}  // namespace

ExitStatus command_fit(const Arguments& arguments) {
  const Experiment experiment = experiment_of(arguments);
  std::string inputs = experiment.state().digest;
  std::vector<NamedArm> arms;
  if (arguments.has("predict")) {
    const std::string text = read_file(arguments.text("predict"), limits::kDataBytes);
    arms = experiment.parse_arms(text, arguments.text("predict"));
    inputs += digest_of(text);
  }
  const AdviceFolder folder(arguments, "fit", inputs);
  const Advice advice = fit(experiment, {seed_of(arguments), arguments.control});
  print(advice.text());
  Page page = analysis_page(advice.state->analysis);
  if (!advice.warnings.empty()) page.sections.push_back({.title = "Warnings", .notes = advice.warnings});
  Tables tables{{"arms", arms_table(advice.state->analysis)}};
  if (!arms.empty()) tables["predictions"] = advice.predict(arms);
  folder.write(analysis_as_json(advice.state->analysis), tables, page);
  return ExitStatus::kSuccess;
}

ExitStatus command_suggest(const Arguments& arguments) {
  SuggestOptions options{.source = arguments.text("for"),
                         .count = arguments.integer("count", {1, limits::kSuggestions}),
                         .seed = seed_of(arguments),
                         .control = arguments.control,
                         .with_controls = arguments.has("with-controls")};
  if (arguments.has("method")) options.method = arguments.text("method");
  const Experiment experiment = experiment_of(arguments);
  if (arguments.has("pool"))
    options.pool =
        experiment.parse_arms(read_file(arguments.text("pool"), limits::kDataBytes), arguments.text("pool"));
  const NextBatch batch = suggest(experiment, options);
  for (const std::string& note : batch.notes) say("note: " + note);
  if (arguments.positional.size() > 1 && appends_to_an_open_line(arguments.positional[1])) std::cout << '\n';
  std::cout << batch.csv;
  return ExitStatus::kSuccess;
}

ExitStatus command_size(const Arguments& arguments) {
  const SizeOptions options{arguments.number("rho2", {0, 1}),
                            arguments.number("online-noise", {0, 1000}),
                            arguments.number("target-mse", {1e-6, 1000}),
                            arguments.has("metric") ? arguments.text("metric") : "",
                            seed_of(arguments),
                            arguments.control};
  const Experiment experiment = experiment_of(arguments);
  std::optional<AdviceFolder> folder;
  if (arguments.has("out")) folder.emplace(arguments, "size", experiment.state().digest);
  const Sizing sizing = size_experiment(experiment, options);
  print(as_plain_text(sizing.state->page));
  if (folder) {
    folder->write(Json::object(), {{"size", sizing.table}}, sizing.state->page);
  } else {
    say("note: add --out DIR for the figure and the whole table");
  }
  return ExitStatus::kSuccess;
}

}  // namespace mtbo
