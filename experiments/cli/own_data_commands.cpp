// The commands on a user's own data: fit, suggest and size.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "engine/diagnostics/sizing.h"
#include "experiments/advisor/fit_output.h"
#include "experiments/advisor/next_batch.h"
#include "experiments/advisor/size_page.h"
#include "experiments/base/csv.h"
#include "experiments/base/program.h"
#include "experiments/cli/commands.h"
#include "experiments/data/problem_file.h"
#include "experiments/store/manifest.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// The files and flags of one command, with a digest of all that its output depends on.
class Inputs {
 public:
  explicit Inputs(const Arguments& arguments)
      : arguments_(arguments),
        problem_(read_problem(
            parse_yaml(read(arguments.positional[0], limits::kConfigBytes), arguments.positional[0]))),
        sheet(arguments.positional.size() > 1 ? open(arguments.positional[1]) : Sheet("", "")),
        experiment(read_experiment(problem_, sheet, arguments.all("where"))),
        random(RandomStream(arguments.integer("seed", {0, limits::kSeed}, 0)).child("own data")) {}

  Sheet open(const std::string& path) { return {read(path, limits::kDataBytes), path}; }

  /// Gives --out, with `marker` in it. Only the same inputs may write there again.
  [[nodiscard]] Path claim_folder(const char* marker) const {
    Path folder = arguments_.text("out");
    const bool own = std::filesystem::exists(folder / marker) &&
                     read_file(folder / marker).find(digest()) != std::string::npos;
    if (!own && !is_unused(folder)) {
      throw InputError(
          folder.string() +
          ": holds other files or results, which are never overwritten; choose a new or empty folder");
    }
    make_folder(folder);
    return folder;
  }

  [[nodiscard]] Json stamp() const {
    return {{"format_version", kFormatVersion},
            {"program_version", program_version()},
            {"inputs_digest", digest()}};
  }

  [[nodiscard]] std::string command(const char* name) const {
    Texts words{"mtbo", name};
    for (const std::string& word : arguments_.positional) words.push_back(shell_word(word));
    for (const auto& [flag, values] : arguments_.flags) {
      for (const std::string& value : values)
        words.push_back(fmt::format("--{} {}", flag, shell_word(value)));
    }
    return joined(words, " ");
  }

 private:
  std::string read(const std::string& path, std::size_t most_bytes) {
    std::string text = read_file(path, most_bytes);
    digests_ += digest_of(text);
    return text;
  }

  [[nodiscard]] std::string digest() const {
    std::string all = digests_ + program_digest();
    for (const auto& [flag, values] : arguments_.flags) {
      if (flag != "out" && flag != "threads" && flag != "predict") all += flag + joined(values);
    }
    return digest_of(all);
  }

  const Arguments& arguments_;
  std::string digests_;
  Problem problem_;

 public:
  Sheet sheet;
  Experiment experiment;
  RandomStream random;
};

void warn(const Texts& warnings, const char* kind = "warning") {
  for (const std::string& warning : warnings) std::cerr << fmt::format("mtbo: {}: {}\n", kind, warning);
}

// As in `suggest >> data.csv`, where the editor left no line break at the end.
bool appends_to_an_open_line(const Path& data) {
  std::error_code no_file;
  if (!std::filesystem::equivalent(data, "/dev/stdout", no_file)) return false;
  const std::string text = read_file(data);
  return !text.empty() && text.back() != '\n';
}

void publish(const Page& page, const Path& folder, const std::string& command) {
  write_report(page, folder, command);
  std::cout << "Report: " << (folder / "report.html").string() << '\n';
}

}  // namespace

ExitStatus command_fit(const Arguments& arguments) {
  Inputs inputs(arguments);
  require_online_results(inputs.experiment, inputs.sheet.origin());
  std::vector<NamedArm> arms;
  if (arguments.has("predict")) {
    Sheet sheet = inputs.open(arguments.text("predict"));
    arms = read_arms(inputs.experiment.problem, sheet);
  }
  const Path folder = inputs.claim_folder("fit.json");
  const Analysis analysis = analyse(inputs.experiment, inputs.random);
  Json result = inputs.stamp();
  result.update(analysis_as_json(analysis));
  write_file(folder / "fit.json", result.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  if (!arms.empty()) write_file(folder / "predictions.csv", as_csv(predict_arms(analysis, arms)));
  warn(analysis.warnings);
  Page page = analysis_page(analysis);
  std::cout << as_plain_text(page);
  if (!analysis.warnings.empty()) page.sections.push_back({.title = "Warnings", .notes = analysis.warnings});
  publish(page, folder, inputs.command("fit"));
  return ExitStatus::kSuccess;
}

ExitStatus command_suggest(const Arguments& arguments) {
  const std::string source = normalized(arguments.text("for"));
  if (source != "online" && source != "offline")
    throw InputError("--for must be offline or online, but is " + excerpt(source));
  const int count = arguments.integer("count", {1, limits::kSuggestions});
  const Inputs inputs(arguments);
  warn(inputs.experiment.warnings);
  const NextBatch batch =
      choose_next_batch(inputs.experiment, inputs.sheet.origin(),
                        source == "online" ? Source::kOnline : Source::kOffline, count, inputs.random);
  warn(batch.notes, "note");
  if (appends_to_an_open_line(inputs.sheet.origin())) std::cout << '\n';
  std::cout << batch_as_csv(batch, inputs.experiment, inputs.sheet);
  return ExitStatus::kSuccess;
}

ExitStatus command_size(const Arguments& arguments) {
  const double rho2 = arguments.number("rho2", {0, 1});
  const double noise = arguments.number("online-noise", {0, 1000});
  const double target = arguments.number("target-mse", {1e-6, 1000});
  const Inputs inputs(arguments);
  const Experiment& experiment = inputs.experiment;
  warn(experiment.warnings);
  const std::string wanted =
      arguments.has("metric") ? arguments.text("metric") : experiment.problem.objective.metric;
  const auto metric = std::ranges::find(experiment.metrics, normalized(wanted), normalized);
  if (metric == experiment.metrics.end()) {
    throw InputError(fmt::format("--metric: unknown metric {}; {}", excerpt(wanted),
                                 suggestion(wanted, experiment.metrics)));
  }
  const Dataset data = experiment.history().dataset(*metric);
  constexpr int kLeastOffline = 5;
  if (data.count(Source::kOffline) < kLeastOffline) {
    throw InputError(fmt::format("{}: {} has {} offline results, and sizing needs {}", inputs.sheet.origin(),
                                 excerpt(*metric), data.count(Source::kOffline), kLeastOffline));
  }
  const Path folder = arguments.has("out") ? inputs.claim_folder("size.json") : Path();
  TwoTaskPrior prior = prior_from_simulator(data, inputs.random);
  prior.rho2 = rho2;
  prior.online_noise_variance = square(noise);
  const Sizing sizing = size_experiment(*metric, prior, data.count(Source::kOffline), target, inputs.random);
  std::cout << as_plain_text(sizing.page);
  if (folder.empty()) {
    warn({"add --out DIR for the figure and the whole table"}, "note");
    return ExitStatus::kSuccess;
  }
  write_file(folder / "size.json", inputs.stamp().dump(2) + '\n');
  write_file(folder / "size.csv", as_csv(sizing.table));
  publish(sizing.page, folder, inputs.command("size"));
  return ExitStatus::kSuccess;
}

}  // namespace mtbo
