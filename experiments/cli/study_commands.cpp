// The commands that write result folders: run, reproduce, merge and report.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "experiments/cli/cluster.h"
#include "experiments/cli/commands.h"
#include "experiments/cli/interrupt.h"
#include "experiments/study/config/config.h"
#include "experiments/study/dry_run.h"
#include "experiments/study/merge.h"
#include "experiments/study/reproduce/paper_studies.h"
#include "experiments/study/reproduce/reproduction.h"
#include "experiments/study/runner.h"
#include "experiments/study/study_page.h"
#include "experiments/study/tabulate.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

Plan plan_from(Node config, const Texts& settings, const Arguments& arguments) {
  for (const std::string& setting : settings) apply_setting(config, setting);
  if (arguments.has("seeds"))
    set_key(config, "seeds", {Node::Kind::kScalar, "--seeds", arguments.text("seeds")});
  return make_plan(config, arguments.extensions);
}

void read_shard(const std::string& text, RunOptions& options) {
  const std::size_t slash = text.find('/');
  const double shard = parse_number(text.substr(0, slash)).value_or(-1);
  const double count = slash == std::string::npos ? 0 : parse_number(text.substr(slash + 1)).value_or(0);
  if (shard < 0 || shard >= count || count > limits::kRuns || shard != std::floor(shard) ||
      count != std::floor(count)) {
    throw InputError("--shard must be I/N with I from 0 to N - 1, but is " + excerpt(text));
  }
  options.shard = static_cast<int>(shard);
  options.num_shards = static_cast<int>(count);
}

bool draw(const Page& page, const Path& folder) {
  const bool drawn = write_report(page, folder, "mtbo report " + shell_word(folder.string()));
  std::cout << "Report: " << (folder / "report.html").string() << '\n';
  return drawn;
}

ExitStatus status_of(const Completeness& completeness) {
  for (const std::string& problem : completeness.problems) std::cerr << "mtbo: " << problem << '\n';
  if (completeness.whole()) return ExitStatus::kSuccess;
  std::cerr << fmt::format(
      "mtbo: {} runs finished, {} failed and {} are missing. `mtbo run` into this folder does the rest.\n",
      completeness.finished, completeness.failed, completeness.missing);
  return ExitStatus::kIncomplete;
}

ExitStatus publish(const Path& folder, bool with_report) {
  const FolderLock lock(folder);
  const Manifest manifest = read_manifest(folder);
  const Completeness completeness = derive_tables(folder, manifest);
  const Page page = study_page(folder, manifest);
  std::cout << as_plain_text(page);
  if (with_report) draw(page, folder);
  return status_of(completeness);
}

// A full disk, say: nothing is damaged, and the study is merely incomplete.
ExitStatus resumable(const std::function<ExitStatus()>& work) {
  const InterruptGuard guard;
  try {
    return work();
  } catch (const std::system_error& error) {
    std::cerr << fmt::format("mtbo: {}. Finished runs are saved; run the same command to resume.\n",
                             error.what());
    return ExitStatus::kIncomplete;
  }
}

}  // namespace

ExitStatus command_run(const Arguments& arguments) {
  const Plan plan = plan_from(load_config(arguments.positional.empty() ? "default" : arguments.positional[0]),
                              arguments.all("set"), arguments);
  RunOptions options{.folder = {}, .quiet = arguments.has("quiet")};
  if (arguments.has("shard")) read_shard(arguments.text("shard"), options);
  if (arguments.has("dry-run")) {
    std::cout << describe_plan(plan, options.num_shards);
    return ExitStatus::kSuccess;
  }
  options.folder = arguments.text("out");
  return resumable([&] {
    const std::size_t failures = run_plan(plan, options);
    if (cluster::rank() > 0) return ExitStatus::kSuccess;
    if (options.num_shards == 1) return publish(options.folder, !arguments.has("no-report"));
    const FolderLock lock(options.folder);
    derive_tables(options.folder, read_manifest(options.folder));
    std::cout << fmt::format(
        "Shard {}/{} is done{}. Join the shards with `mtbo merge`.\n", options.shard, options.num_shards,
        failures > 0 ? fmt::format(", but {} runs failed (see failures.csv)", failures) : "");
    return failures > 0 ? ExitStatus::kIncomplete : ExitStatus::kSuccess;
  });
}

ExitStatus command_reproduce(const Arguments& arguments) {
  if (cluster::size() > 1) throw InputError("only `mtbo run` works under mpirun");
  const Texts only = arguments.all("only");
  Texts names;
  std::vector<std::pair<std::string, Plan>> plans;
  for (const PaperStudy& study : paper_studies(arguments.has("full"))) {
    names.push_back(study.name);
    if (!only.empty() && std::ranges::count(only, study.name) == 0) continue;
    Texts settings = arguments.all("set");
    if (study.name == "hartmann6")
      std::erase_if(settings, [](const std::string& setting) { return setting.starts_with("scenario."); });
    if (study.name != "learning_curves")
      std::erase_if(settings, [](const std::string& setting) { return setting.starts_with("draws="); });
    plans.emplace_back(study.name, plan_from(parse_config(study.text, study.name), settings, arguments));
  }
  for (const std::string& name : only) {
    if (std::ranges::count(names, name) == 0)
      throw InputError(fmt::format("--only: unknown study {}; {}", excerpt(name), suggestion(name, names)));
  }
  if (arguments.has("dry-run")) {
    for (const auto& [name, plan] : plans) std::cout << describe_plan(plan, 1) << '\n';
    return ExitStatus::kSuccess;
  }
  const Path folder = arguments.text("out");
  start_reproduction(folder);
  return resumable([&] {
    ExitStatus status = ExitStatus::kSuccess;
    for (std::size_t i = 0; i < plans.size(); ++i) {
      const auto& [name, plan] = plans[i];
      if (!arguments.has("quiet"))
        std::cerr << fmt::format("Study {} of {}: {}\n", i + 1, plans.size(), name);
      run_plan(plan, {.folder = folder / name, .quiet = arguments.has("quiet")});
      const FolderLock lock(folder / name);
      write_file(folder / name / "config.yaml", plan.config.dump(2) + '\n');
      status = std::max(status, status_of(derive_tables(folder / name, read_manifest(folder / name))));
    }
    const FolderLock lock(folder);
    const Page page = judge_reproduction(folder);
    Section claims = page.sections[0];
    for (Texts& row : claims.table.rows)
      row = {row[0], row[4], row[3], row[1].substr(0, row[1].find_first_of(":,")) + ": " + row[2]};
    claims.table.columns = {"verdict", "measured [95%]", "holds if", "section and statistic"};
    std::cout << as_plain_text(Page{"", "", {claims}});
    draw(page, folder);
    return status;
  });
}

ExitStatus command_merge(const Arguments& arguments) {
  const Path folder = arguments.text("out");
  return resumable([&] {
    merge_folders({arguments.positional.begin(), arguments.positional.end()}, folder);
    return publish(folder, !arguments.has("no-report"));
  });
}

ExitStatus command_report(const Arguments& arguments) {
  const Path folder = arguments.positional[0];
  if (is_reproduction(folder))
    return draw(judge_reproduction(folder), folder) ? ExitStatus::kSuccess : ExitStatus::kBadInput;
  const Manifest manifest = read_manifest(folder);
  const FolderLock lock(folder);
  // An interrupted study has records, but no tables yet.
  if (!std::filesystem::exists(folder / "timings.csv")) derive_tables(folder, manifest);
  const Page page = study_page(folder, manifest);
  std::cout << as_plain_text(page);
  return draw(page, folder) ? ExitStatus::kSuccess : ExitStatus::kBadInput;
}

}  // namespace mtbo
