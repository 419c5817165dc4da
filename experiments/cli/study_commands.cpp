// This file has the commands that write result folders: run, reproduce, merge and report.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "experiments/base/program.h"
#include "experiments/base/text.h"
#include "experiments/cli/cluster.h"
#include "experiments/cli/commands.h"
#include "experiments/cli/interrupt.h"
#include "experiments/cli/terminal.h"
#include "experiments/study/config/config.h"
#include "experiments/study/dry_run.h"
#include "experiments/study/reproduce/paper_studies.h"
#include "experiments/study/reproduce/reproduction.h"
#include "experiments/study/runner.h"
#include "experiments/study/study_page.h"

namespace mtbo {
namespace {

Plan plan_from(Node config, const Texts& settings, const Arguments& arguments, const Extensions& extensions) {
  for (const std::string& setting : settings) apply_setting(config, setting);
  if (arguments.has("seeds"))
    set_key(config, "seeds", {Node::Kind::kScalar, "--seeds", arguments.text("seeds")});
  return make_plan(config, extensions);
}

// The paper's claims are about the built-in methods and scenarios, so no extension may replace them there.
Extensions without_replacements(Extensions extensions) {
  const Extensions built_in = catalogue({});
  std::erase_if(extensions.methods, [&](const MethodEntry& entry) {
    return std::ranges::count(built_in.methods, entry.name, &MethodEntry::name) > 0;
  });
  std::erase_if(extensions.scenarios, [&](const ScenarioEntry& entry) {
    return std::ranges::count(built_in.scenarios, entry.name, &ScenarioEntry::name) > 0;
  });
  return extensions;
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

bool draw(const Page& page, const Path& folder, const Arguments& arguments) {
  Session session(arguments.control);
  const bool drawn = draw_page(page, folder, session);
  print("Report: " + (folder / "report.html").string() + '\n');
  return drawn;
}

ExitStatus status_of(const Results& results) {
  for (const std::string& problem : results.problems) say(problem);
  if (!results.problems.empty()) {
    say(fmt::format(
        "{} runs finished, {} failed and {} are missing. `mtbo run` into this folder does the rest.",
        results.num_finished, results.num_failed, results.num_missing));
  }
  return results.status == Results::Status::kComplete ? ExitStatus::kSuccess : ExitStatus::kIncomplete;
}

ExitStatus publish(const Results& results, const Arguments& arguments) {
  const Page page = study_page(results);
  print(as_plain_text(page));
  if (!arguments.has("no-report")) draw(page, results.folder, arguments);
  return status_of(results);
}

// Returns the results on rank 0, and nothing on the ranks that work for it.
std::optional<Results> run_on_ranks(const Plan& plan, const RunOptions& options) {
  if (!cluster::is_spread()) return run_plan(plan, options);
  const std::string identity =
      digest_of(fmt::format("{} {} {} {}/{}", program_digest(), plan.config.dump(),
                            options.folder.lexically_normal().string(), options.shard, options.num_shards));
  if (cluster::rank() == 0) {
    return run_plan(plan, options,
                    [&](WorkQueue& queue, const auto& work) { cluster::lead(identity, queue, work); });
  }
  Worlds worlds(plan);
  for (int cell = 0; cell < std::ssize(plan.cells); ++cell) worlds.prepare(cell);
  cluster::follow(identity, [&](WorkQueue& queue) { work_through(worlds, queue, {}); });
  return std::nullopt;
}

// A system error, such as a full disk, damages nothing and only leaves the study incomplete.
ExitStatus resumable(const std::function<ExitStatus()>& work) {
  const InterruptGuard guard;
  try {
    return work();
  } catch (const std::system_error& error) {
    say(fmt::format("{}. Finished runs are saved; run the same command to resume.", error.what()));
    return ExitStatus::kIncomplete;
  }
}

}  // namespace

ExitStatus command_run(const Arguments& arguments) {
  const Plan plan = plan_from(load_config(arguments.positional.empty() ? "default" : arguments.positional[0]),
                              arguments.all("set"), arguments, arguments.extensions);
  RunOptions options{.control = arguments.control};
  if (arguments.has("shard")) read_shard(arguments.text("shard"), options);
  if (arguments.has("dry-run")) {
    std::ranges::for_each(plan.warnings, arguments.control.on_warning);
    print(describe_plan(plan, options.num_shards, 4));
    return ExitStatus::kSuccess;
  }
  options.folder = arguments.text("out");
  if (options.num_shards == 1) cluster::require_usable_launcher();
  return resumable([&] {
    const std::optional<Results> results = run_on_ranks(plan, options);
    if (!results) return ExitStatus::kSuccess;
    if (options.num_shards == 1) return publish(*results, arguments);
    const bool whole = results->status == Results::Status::kComplete;
    print(fmt::format(
        "Shard {}/{} is done{}. Join the shards with `mtbo merge`.\n", options.shard, options.num_shards,
        whole ? "" : fmt::format(", but {} runs failed (see failures.csv)", results->num_failed)));
    return whole ? ExitStatus::kSuccess : ExitStatus::kIncomplete;
  });
}

ExitStatus command_reproduce(const Arguments& arguments) {
  if (cluster::size() > 1) throw InputError("only `mtbo run` works under mpirun");
  cluster::require_usable_launcher();
  const Texts only = arguments.all("only");
  Texts names;
  std::vector<std::pair<std::string, Plan>> plans;
  for (const PaperStudy& study : paper_studies(arguments.has("full"))) {
    names.push_back(study.name);
    if (!only.empty() &&
        std::ranges::none_of(only, [&](const std::string& name) { return study.belongs_to(name); }))
      continue;
    const Texts settings = study.settings_from(arguments.all("set"));
    plans.emplace_back(study.name, plan_from(parse_config(study.text, study.name), settings, arguments,
                                             without_replacements(arguments.extensions)));
  }
  for (const std::string& name : only) {
    if (std::ranges::count(names, name) == 0)
      throw InputError(fmt::format("--only: unknown study {}; {}", excerpt(name), suggestion(name, names)));
  }
  if (arguments.has("dry-run")) {
    for (const auto& [name, plan] : plans) print(name + ":\n" + describe_plan(plan, 1, 1) + '\n');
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
      status = std::max(status,
                        status_of(run_plan(plan, {.folder = folder / name, .control = arguments.control})));
      write_file(folder / name / "config.yaml", plan.config.dump(2) + '\n');
    }
    const Page page = judge_reproduction(folder, arguments.control);
    print(claims_as_text(folder, page));
    draw(page, folder, arguments);
    return status;
  });
}

ExitStatus command_merge(const Arguments& arguments) {
  const Path folder = arguments.text("out");
  return resumable([&] {
    std::vector<Results> shards;
    for (const std::string& shard : arguments.positional)
      shards.push_back(load_results(shard, arguments.control));
    return publish(merge(shards, folder, arguments.extensions, arguments.control), arguments);
  });
}

}  // namespace mtbo
