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
  // Seed by seed: an interrupted study is then balanced, and the time left is well estimated.
  std::ranges::stable_sort(pending, {}, [&](const RunKey& run) {
    const SeedRange& seeds = plan.cells[run.cell].seeds;
    return static_cast<double>(run.seed - seeds.first) / seeds.size();
  });
  return pending;
}

// Gives false if the session was stopped.
bool survey_worlds(Worlds& worlds, Manifest& planned, Session& session) {
  std::vector<int> cells;
  for (int cell = 0; cell < std::ssize(planned.cells); ++cell) {
    if (planned.cells[cell].survey.worlds.empty()) cells.push_back(cell);
  }
  session.begin("worlds", 2 * cells.size());
  // All are built first, so that a target out of reach is refused early.
  for (const bool surveying : {false, true}) {
    for (const int cell : cells) {
      if (session.stop().stop_requested()) return false;
      worlds.build(cell);
      if (surveying) planned.cells[cell].survey = worlds.survey(cell);
      session.advance();
    }
  }
  return true;
}

class StoreQueue final : public WorkQueue {
 public:
  StoreQueue(const Manifest& planned, std::vector<RunKey> pending, RunStore& store, Session& session)
      : planned_(planned), pending_(std::move(pending)), store_(store), session_(session) {
    session_.begin("runs", pending_.size());
  }

  std::optional<RunKey> next() override {
    const std::size_t position = position_++;
    return position < pending_.size() ? std::optional(pending_[position]) : std::nullopt;
  }

  void store(const RunKey& run, RunRecord record) override {
    try {
      // Another process may have finished what failed here.
      const bool failed = record.failure.has_value();
      if (store_.write(address_of(planned_, run), std::move(record)) && failed) ++failures_;
      ++ended_;
      session_.advance();
    } catch (...) {
      position_ = pending_.size();
      throw;
    }
  }

  [[nodiscard]] Results::Status status() const {
    return ended_ < pending_.size() ? Results::Status::kStopped
           : failures_ > 0          ? Results::Status::kIncomplete
                                    : Results::Status::kComplete;
  }

 private:
  const Manifest& planned_;
  std::vector<RunKey> pending_;
  RunStore& store_;
  Session& session_;
  std::atomic<std::size_t> position_ = 0;
  std::atomic<std::size_t> ended_ = 0;
  std::atomic<std::size_t> failures_ = 0;
};

Results run_in_session(const Plan& plan, const RunOptions& options, const Leader& lead, Session& session) {
  Worlds worlds(plan);
  Manifest planned = manifest_of(plan);
  std::optional<Resumption> folder;
  std::shared_ptr<RunStore> store = std::make_shared<MemoryStore>();
  if (!options.folder.empty()) {
    store = folder.emplace(options.folder, planned, session).store();
    require_writable(options.folder);
  }
  if (!survey_worlds(worlds, planned, session) || (folder && !folder->verify(worlds)))
    return {.status = Results::Status::kStopped, .study = planned.study};
  std::vector<RunKey> pending = pending_runs(plan, planned, *store, options);
  for (const RunKey& run : pending) {
    if (!session.stop().stop_requested()) worlds.build(run.cell);
  }
  if (folder) folder->begin();

  StoreQueue queue(planned, std::move(pending), *store, session);
  const auto work = [&] { work_through(worlds, queue, session.stop()); };
  lead ? lead(queue, work) : work();
  Results results = folder ? folder->finish() : collect(planned, store);
  results.status = queue.status();
  return results;
}

}  // namespace

Results run_plan(const Plan& plan, const RunOptions& options, const Leader& lead) {
  options.validate();
  Session session(options.control);
  session.warn_of(plan.warnings);
  return session.perform([&] { return run_in_session(plan, options, lead, session); });
}

}  // namespace mtbo
