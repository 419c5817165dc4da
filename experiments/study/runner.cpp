#include "experiments/study/runner.h"

#include <algorithm>
#include <atomic>
#include <set>

#include "engine/numerics/parallel.h"
#include "experiments/study/collection.h"
#include "experiments/study/folder/resumption.h"

namespace mtbo {
namespace {

RunAddress address_of(const Manifest& planned, const RunKey& run) {
  return {planned.cells[run.cell], planned.cells[run.cell].methods[run.entrant], run.seed};
}

std::vector<RunKey> pending_runs(const Plan& plan, const Manifest& planned, const RunStore& store,
                                 const RunOptions& options) {
  const std::vector<RunKey> runs = plan.runs();
  std::vector<char> needed(runs.size());
  parallel_for(static_cast<int>(runs.size()), [&](int i) {
    if (i % options.num_shards == options.shard)
      needed[i] = static_cast<char>(!is_done(planned, store, address_of(planned, runs[i])));
  });
  std::vector<RunKey> pending;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (needed[i] != 0) pending.push_back(runs[i]);
  }
  // The runs go seed by seed, so that an interrupted study is balanced and the time left is well estimated.
  std::ranges::stable_sort(pending, {}, [&](const RunKey& run) {
    const SeedRange& seeds = plan.cells[run.cell].seeds;
    return static_cast<double>(run.seed - seeds.first) / seeds.size();
  });
  return pending;
}

// Returns false if the session was stopped.
bool survey_worlds(Worlds& worlds, Manifest& planned, Session& session) {
  std::vector<int> cells;
  for (int cell = 0; cell < std::ssize(planned.cells); ++cell) {
    if (planned.cells[cell].survey.worlds.empty()) cells.push_back(cell);
  }
  session.begin("worlds", 2 * cells.size());
  // All worlds are built first, so that a target out of reach is refused early.
  for (const bool surveying : {false, true}) {
    for (const int cell : cells) {
      if (session.stop().stop_requested()) return false;
      worlds.build(cell);
      if (surveying) planned.cells[cell].survey = worlds.survey(cell);
      session.advance();
    }
  }
  for (int cell = 0; cell < std::ssize(planned.cells); ++cell)
    worlds.give_best_scores(cell, planned.cells[cell].survey.best_scores());
  return true;
}

}  // namespace

OpenStudy::OpenStudy(Worlds& worlds, const RunOptions& options, Session& session, Delegation is_delegated)
    : plan_(worlds.plan()),
      session_(session),
      is_delegated_(std::move(is_delegated)),
      planned_(manifest_of(plan_)) {
  if (!is_delegated_) is_delegated_ = [](const RunKey& /*run*/) { return false; };
  if (!options.folder.empty()) {
    store_ = folder_.emplace(options.folder, planned_, session).store();
    require_writable(options.folder);
  }
  try {
    with_stop(session.stop(), [&] { is_prepared_ = prepare(worlds, options); });
  } catch (const Stopped&) {
    is_prepared_ = false;
  }
  if (!is_prepared_) pending_.clear();
}

bool OpenStudy::prepare(Worlds& worlds, const RunOptions& options) {
  if (!survey_worlds(worlds, planned_, session_)) return false;
  if (folder_) {
    folder_->verify_worlds(worlds);
    std::vector<Probe> own;
    for (const Probe& probe : folder_->probes())
      (is_delegated_(probe.run) ? delegated_probes_ : own).push_back(probe);
    if (!check_probes(own, worlds, session_)) return false;
  }
  pending_ = pending_runs(worlds.plan(), planned_, *store_, options);
  for (const RunKey& run : pending_) {
    if (!session_.stop().stop_requested()) worlds.build(run.cell);
  }
  return true;
}

void OpenStudy::check(const RunKey& run, const RunRecord& repeated) const {
  for (const Probe& probe : delegated_probes_) {
    if (probe.run == run) require_same_results(probe, repeated, plan_);
  }
}

std::vector<RunKey> OpenStudy::begin() {
  if (!is_prepared_) return {};
  if (folder_) folder_->begin();
  has_begun_ = true;
  num_pending_ = pending_.size();
  session_.begin("runs", num_pending_);
  std::vector<RunKey> runs;
  std::ranges::copy_if(pending_, std::back_inserter(runs), is_delegated_);
  std::erase_if(pending_, is_delegated_);
  return runs;
}

std::optional<RunKey> OpenStudy::next() {
  const std::size_t position = position_++;
  return position < pending_.size() ? std::optional(pending_[position]) : std::nullopt;
}

void OpenStudy::store(const RunKey& run, RunRecord record) {
  try {
    // Another process may have finished what failed here.
    const bool failed = record.failure.has_value();
    if (store_->write(address_of(planned_, run), std::move(record)) && failed) ++failures_;
    ++ended_;
    session_.advance();
  } catch (...) {
    position_ = pending_.size();
    throw;
  }
}

Results OpenStudy::finish() {
  if (!has_begun_) return {.status = Results::Status::kStopped, .study = planned_.study};
  Results results = folder_ ? folder_->finish() : collect(planned_, store_);
  results.status = ended_ < num_pending_ ? Results::Status::kStopped
                   : failures_ > 0       ? Results::Status::kIncomplete
                                         : Results::Status::kComplete;
  return results;
}

Results run_plan(const Plan& plan, const RunOptions& options, const Leader& lead) {
  options.validate();
  Session session(options.control);
  session.warn_of(plan.warnings);
  return session.perform([&] {
    Worlds worlds(plan);
    OpenStudy study(worlds, options, session);
    study.begin();
    const auto work = [&] { work_through(worlds, study, session.stop()); };
    lead ? lead(study, work) : work();
    return study.finish();
  });
}

}  // namespace mtbo
