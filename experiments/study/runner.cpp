#include "experiments/study/runner.h"

#include <atomic>
#include <ctime>
#include <iostream>
#include <set>

#include "engine/numerics/parallel.h"
#include "experiments/base/program.h"
#include "experiments/bench/external_method.h"
#include "experiments/cli/cluster.h"
#include "experiments/cli/progress.h"
#include "experiments/store/manifest_union.h"
#include "experiments/study/merge.h"
#include "experiments/study/worlds.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

Manifest manifest_of(const Plan& plan) {
  Manifest manifest{
      {{"version", program_version()}, {"build", program_build()}, {"digest", program_digest()}},
      plan.study,
      plan.config,
      plan.swept_keys,
      {}};
  for (const Cell& cell : plan.cells) {
    StoredCell stored{cell.label, cell.swept, cell.settings, cell.scenario.version, cell.scenario.margin};
    for (const Entrant& entrant : cell.entrants) {
      const Json files = command_files(entrant.settings);
      // It changes no finished run, so runs that passed it may be tried again with a longer one.
      Json settings = entrant.settings;
      if (settings.contains("command")) settings.erase("timeout");
      const std::string digest = digest_of(Json{program_digest(), cell.settings, settings, files}.dump());
      stored.methods.push_back({entrant.label, settings, files, digest, {cell.seeds}});
    }
    manifest.cells.push_back(std::move(stored));
  }
  return manifest;
}

// Gives `planned` the surveys and digests that the folder already has, and returns their union.
Manifest reconcile(Manifest& planned, const Path& folder) {
  require_result_folder_or_unused(folder);
  if (!has_manifest(folder)) return planned;
  Manifest both = unite(read_manifest(folder), planned, folder.string(), "this run");
  for (StoredCell& cell : planned.cells) {
    const StoredCell& stored = *both.find(cell.key());
    cell.survey = stored.survey;
    for (StoredMethod& method : cell.methods) method.digest = stored.find(method.label)->digest;
  }
  return both;
}

std::vector<RunKey> pending_runs(const Plan& plan, const Manifest& planned, const RunOptions& options) {
  const std::vector<RunKey> runs = plan.runs();
  std::vector<char> needed(runs.size());
  parallel_for(static_cast<int>(runs.size()), [&](int i) {
    if (i % options.num_shards != options.shard) return;
    const StoredCell& cell = planned.cells[runs[i].cell];
    const std::optional<RunRecord> record =
        read_record(options.folder, cell, cell.methods[runs[i].entrant], runs[i].seed);
    needed[i] = static_cast<char>(!record || record->failure);
  });
  std::vector<RunKey> pending;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (needed[i] != 0) pending.push_back(runs[i]);
  }
  // Seed by seed: an interrupted study is then balanced, and the time left is well estimated.
  std::ranges::stable_sort(pending, {}, [&](const RunKey& run) {
    const SeedRange& seeds = plan.cells[run.cell].seeds;
    return static_cast<double>(run.seed - seeds.first) / seeds.size();
  });
  return pending;
}

void prepare_worlds(Worlds& worlds, Manifest& planned, const std::vector<RunKey>& pending, bool quiet) {
  std::set<int> cells;
  for (const RunKey& run : pending) cells.insert(run.cell);
  for (int cell = 0; cell < std::ssize(planned.cells); ++cell) {
    if (planned.cells[cell].survey.is_null()) cells.insert(cell);
  }
  Progress progress("worlds", 2 * cells.size(), quiet);
  // All are built first, so that a target out of reach is refused early.
  for (const int cell : cells) {
    worlds.build(cell);
    progress.advance();
  }
  for (const int cell : cells) {
    if (planned.cells[cell].survey.is_null()) planned.cells[cell].survey = worlds.survey(cell);
    progress.advance();
  }
}

class FolderQueue final : public WorkQueue {
 public:
  FolderQueue(const Manifest& planned, std::vector<RunKey> pending, const RunOptions& options)
      : planned_(planned),
        pending_(std::move(pending)),
        folder_(options.folder),
        progress_("runs", pending_.size(), options.quiet) {}

  std::optional<RunKey> next() override {
    const std::size_t position = position_++;
    return position < pending_.size() ? std::optional(pending_[position]) : std::nullopt;
  }

  void store(const RunKey& run, RunRecord record) override {
    const StoredCell& cell = planned_.cells[run.cell];
    const StoredMethod& method = cell.methods[run.entrant];
    record.digest = method.digest;
    try {
      // Another process may have finished what failed here.
      const std::optional<RunRecord> present = read_record(folder_, cell, method, run.seed);
      if (!present || present->failure) {
        write_record(record_path(folder_, cell, method, run.seed), record);
        if (record.failure) ++failures_;
      }
    } catch (...) {
      position_ = pending_.size();
      throw;
    }
    progress_.advance();
  }

  [[nodiscard]] std::size_t failures() const { return failures_; }

 private:
  const Manifest& planned_;
  std::vector<RunKey> pending_;
  Path folder_;
  Progress progress_;
  std::atomic<std::size_t> position_ = 0;
  std::atomic<std::size_t> failures_ = 0;
};

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

RunRecord execute(const Plan& plan, const Worlds& worlds, const RunKey& run) {
  const Cell& cell = plan.cells[run.cell];
  RunRecord record{.cpu_seconds = -seconds_on(CLOCK_THREAD_CPUTIME_ID),
                   .wall_seconds = -seconds_on(CLOCK_MONOTONIC),
                   .output = {study_named(plan.study).tables}};
  try {
    cell.study.run({worlds.of(run), cell.budget, cell.entrants[run.entrant], run.seed}, record.output);
  } catch (const std::exception& error) {
    record.failure = error.what();
    record.output.tables.clear();
  }
  record.cpu_seconds += seconds_on(CLOCK_THREAD_CPUTIME_ID);
  record.wall_seconds += seconds_on(CLOCK_MONOTONIC);
  return record;
}

// A thread that finds the queue empty goes on to help with the work nested in other runs.
void work_through(const Plan& plan, const Worlds& worlds, WorkQueue& queue) {
  parallel_for(available_threads(), [&](int /*thread*/) {
    while (const std::optional<RunKey> run = queue.next()) queue.store(*run, execute(plan, worlds, *run));
  });
}

}  // namespace

std::size_t run_plan(const Plan& plan, const RunOptions& options) {
  Worlds worlds(plan);
  const bool spread = cluster::size() > 1;
  const std::string identity = digest_of(program_digest() + plan.config.dump());
  if (spread && cluster::rank() > 0) {
    for (int cell = 0; cell < std::ssize(plan.cells); ++cell) worlds.build(cell);
    cluster::follow(identity, [&](WorkQueue& queue) { work_through(plan, worlds, queue); });
    return 0;
  }

  Manifest planned = manifest_of(plan);
  reconcile(planned, options.folder);
  const bool existed = std::filesystem::exists(options.folder);
  make_folder(options.folder);
  std::vector<RunKey> pending = pending_runs(plan, planned, options);
  try {
    prepare_worlds(worlds, planned, pending, options.quiet);
  } catch (const InputError&) {
    std::error_code not_empty;
    if (!existed) std::filesystem::remove(options.folder, not_empty);
    throw;
  }
  {
    const FolderLock lock(options.folder);
    write_manifest(options.folder, reconcile(planned, options.folder));
  }
  if (pending.empty() && !options.quiet) std::cerr << "Every run is already done.\n";

  FolderQueue queue(planned, std::move(pending), options);
  const auto work = [&] { work_through(plan, worlds, queue); };
  spread ? cluster::lead(identity, queue, work) : work();
  return queue.failures();
}

}  // namespace mtbo
