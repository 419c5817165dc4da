#include "experiments/study/dry_run.h"

#include <fmt/format.h>

#include <chrono>
#include <condition_variable>
#include <map>
#include <set>
#include <thread>

#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"
#include "engine/numerics/statistics.h"
#include "experiments/base/table_text.h"
#include "experiments/base/text.h"
#include "experiments/study/execution.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// This class estimates a time from the measured times of similar things. A key runs from the widest group to
// the thing itself.
class Timings {
 public:
  void add(Texts key, double seconds) {
    for (; !key.empty(); key.pop_back()) by_kind_[key].push_back(seconds);
    by_kind_[key].push_back(seconds);
  }

  /// Returns whether anything in the key's narrowest group has been timed.
  [[nodiscard]] bool knows_like(Texts key) const {
    key.pop_back();
    return by_kind_.contains(key);
  }

  [[nodiscard]] double estimate(Texts key) const {
    while (!key.empty() && !by_kind_.contains(key)) key.pop_back();
    return by_kind_.contains(key) ? mean_of(by_kind_.at(key)) : 0;
  }

 private:
  std::map<Texts, std::vector<double>> by_kind_;
};

bool is_external(const Entrant& entrant) {
  return !entrant.program_files.empty() || !entrant.program_digests.empty();
}

Texts key_of(const Plan& plan, const RunKey& run) {
  return {plan.cells[run.cell].entrants[run.entrant].label, plan.cells[run.cell].label,
          std::to_string(run.cell)};
}

// Returns the first run of each method in each cell, except for the user's own programs, which a dry run
// never starts. The order reaches every method and every scenario early.
std::vector<RunKey> trial_runs(const Plan& plan) {
  std::vector<std::pair<int, RunKey>> ranked;
  std::map<Texts, int> turns;
  for (const int c : permutation(static_cast<int>(plan.cells.size()), RandomStream(0))) {
    const Cell& cell = plan.cells[c];
    for (int e = 0; e < std::ssize(cell.entrants); ++e) {
      if (!is_external(cell.entrants[e]))
        ranked.push_back({turns[{cell.label, cell.entrants[e].label}]++, {c, e, cell.seeds.first}});
    }
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<int, RunKey>::first);
  std::vector<RunKey> runs(ranked.size());
  std::ranges::transform(ranked, runs.begin(), &std::pair<int, RunKey>::second);
  return runs;
}

struct Rehearsal {
  Timings worlds;
  Timings runs;
  /// This is true if a world or a run was stopped for taking too long.
  bool is_cut_short = false;
  /// This is true if some method was not timed on some scenario.
  bool has_gaps = false;
  /// If a world cannot be built, this says why.
  std::string refusal;
};

// Times a sample of the plan. After `seconds` it starts only runs that fill a gap in the timings, after twice
// that it starts none, and after three times that it stops those under way.
Rehearsal try_out(Plan plan, double seconds) {
  for (Cell& cell : plan.cells) cell.num_worlds = 1;
  std::stop_source stop;
  const std::jthread alarm([&](const std::stop_token& finished) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, finished, std::chrono::duration<double>(3 * seconds),
                                           [] { return false; });
    stop.request_stop();
  });
  Rehearsal trial;
  Worlds worlds(plan);
  std::set<std::string> surveyed;
  const Clock::time_point start = Clock::now();
  for (const RunKey& run : trial_runs(plan)) {
    const bool is_gap = !trial.runs.knows_like(key_of(plan, run));
    if (seconds_since(start) > (is_gap ? 2 : 1) * seconds) {
      trial.has_gaps = is_gap;
      break;
    }
    const Cell& cell = plan.cells[run.cell];
    const Clock::time_point before = Clock::now();
    try {
      with_stop(stop.get_token(), [&] {
        worlds.build(run.cell);
        worlds.survey(run.cell);
      });
    } catch (const Stopped&) {
      trial.is_cut_short = true;
    } catch (const InputError& error) {
      trial.refusal = error.what();
      break;
    }
    if (surveyed.insert(cell.world_identity()).second)
      trial.worlds.add({cell.label, cell.world_identity()}, seconds_since(before));
    if (!trial.is_cut_short)
      trial.runs.add(key_of(plan, run), execute(worlds, run, stop.get_token()).wall_seconds);
  }
  trial.is_cut_short = stop.stop_requested();
  return trial;
}

}  // namespace

std::string describe_plan(const Plan& plan, int num_shards, double trial_seconds) {
  Rehearsal trial;
  with_threads(1, [&] { trial = try_out(plan, trial_seconds); });
  Table table{{"scenario", "worlds", "seeds", "methods", "runs"}};
  std::size_t runs = 0;
  double seconds = 0;
  bool external = false;
  std::set<std::string> worlds;
  for (int c = 0; c < std::ssize(plan.cells); ++c) {
    const Cell& cell = plan.cells[c];
    Texts labels;
    for (int e = 0; e < std::ssize(cell.entrants); ++e) {
      labels.push_back(cell.entrants[e].label);
      external |= is_external(cell.entrants[e]);
      if (!is_external(cell.entrants[e]))
        seconds += cell.seeds.size() * trial.runs.estimate(key_of(plan, {c, e})) / num_shards;
    }
    if (worlds.insert(cell.world_identity()).second)
      seconds += cell.num_worlds * trial.worlds.estimate({cell.label, cell.world_identity()});
    runs += labels.size() * cell.seeds.size();
    table.add({cell_title(cell.label, plan.swept_keys, cell.swept), cell.num_worlds,
               fmt::format("{}-{}", cell.seeds.first, cell.seeds.last), joined(labels),
               labels.size() * cell.seeds.size()});
  }
  if (!trial.refusal.empty())
    return fmt::format("{}\n{} study of {} runs. It would be refused: {}\n", as_plain_text(table),
                       plan.kind->name, runs, trial.refusal);
  return fmt::format("{}\n{} study of {} runs. Estimated time{} on {} threads: {} {}{}.{}\n",
                     as_plain_text(table), plan.kind->name, runs, num_shards > 1 ? " of one shard" : "",
                     available_threads(), trial.is_cut_short ? "more than" : "about",
                     format_duration(seconds / available_threads()),
                     external ? ", plus that of the external programs" : "",
                     trial.has_gaps ? " That is a guess where a method was not tried on a scenario." : "");
}

}  // namespace mtbo
