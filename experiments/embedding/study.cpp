#include "experiments/embedding/study.h"

#include <fmt/format.h>

#include "engine/numerics/parallel.h"
#include "experiments/bench/budget.h"
#include "experiments/bench/protocol.h"
#include "experiments/embedding/study_state.h"
#include "experiments/study/config/config.h"
#include "experiments/study/loop_run.h"
#include "mtbo/errors.h"

namespace mtbo::embedding {
namespace {

RunKey run_of(const Key& key) { return std::make_from_tuple<RunKey>(key); }

std::vector<Key> keys_of(const std::vector<RunKey>& runs) {
  std::vector<Key> keys(runs.size());
  std::ranges::transform(runs, keys.begin(),
                         [](const RunKey& run) { return Key(run.cell, run.entrant, run.seed); });
  return keys;
}

Node config_with(const std::string& text, const std::string& origin, const Texts& settings) {
  Node config = parse_config(text, origin);
  for (const std::string& setting : settings) apply_setting(config, setting);
  return config;
}

class HostedLoop final : public Loop {
 public:
  HostedLoop(const Worlds& worlds, const RunKey& key) : run_(worlds, key) {}

  [[nodiscard]] const Problem& problem() const override { return run_.description().problem; }
  [[nodiscard]] std::string introduce(int seed) const override {
    return start_message(run_.description(), run_.budget(), seed);
  }
  [[nodiscard]] std::string observations(std::size_t first) const override {
    const std::vector<Observation> all = run_.observations();
    return protocol::tell(
        problem(), {all.begin() + static_cast<std::ptrdiff_t>(std::min(first, all.size())), all.end()});
  }
  [[nodiscard]] double remaining() const override { return run_.remaining(); }
  void test(const Rows& arms, const std::string& source) override {
    run_.test(source_named(problem(), source), arms);
  }
  void recommend(const Texts& arm_names) override { run_.recommend(arm_names); }
  [[nodiscard]] std::string record() const override { return encode_record(run_.record()); }

 private:
  LoopRun run_;
};

}  // namespace

std::string read_config(const std::string& file_or_name) { return config_text(file_or_name); }

std::string record_of_failure(int round, const std::string& cause) {
  return encode_record({.failure = cause, .output = {.round = round}});
}

bool is_failure(const std::string& record) { return decode_record(record).value().failure.has_value(); }

bool have_same_results(const std::string& first_record, const std::string& second_record) {
  return same_results(decode_record(first_record).value(), decode_record(second_record).value());
}

std::string start_message(const Scenario::Description& description, const Budget& budget, int seed) {
  return protocol::start({.problem = description.problem,
                          .budget = budget,
                          .seed = seed,
                          .penalty = description.penalty,
                          .pool = description.pool,
                          .penalty_weights = description.penalty_weights});
}

HostedStudy::State::State(const Node& config, const Host& own_host)
    : host(own_host), plan(make_plan(config, extensions_of(host))) {}

HostedStudy::HostedStudy(const std::string& config, const std::string& origin, const Texts& settings,
                         const Host& host)
    : state_(std::make_shared<State>(config_with(config, origin, settings), host)) {}

std::size_t HostedStudy::num_runs() const { return state_->plan.runs().size(); }

std::string HostedStudy::title(int cell) const {
  const Cell& planned = state_->plan.cells.at(cell);
  return cell_title(planned.label, state_->plan.swept_keys, planned.swept);
}

std::vector<std::tuple<std::string, double, double>> HostedStudy::costs() const {
  std::vector<std::tuple<std::string, double, double>> found;
  for (const Cell& cell : state_->plan.cells) {
    if (!state_->plan.kind->has_methods) throw InputError("a loop needs an optimization study");
    Problem sources;
    sources.simulators =
        cell.entrants[0].uses_simulators ? cell.scenario.simulators : std::vector<Simulator>();
    sources.online_cost = cell.scenario.online_cost;
    const Budget& budget = cell.budgets[0];
    if (budget.days > 0)
      throw InputError("a loop runs under a budget of `cost`; for a calendar, write a Method");
    if (budget.tests > 0)
      throw InputError(
          "a loop runs under a budget of `cost`; for one of `tests`, write a Method with `plan`");
    found.emplace_back(cell.label, budget.cost,
                       initial_cost(budget, sources) + budget.rounds * round_cost(budget, sources));
  }
  return found;
}

std::vector<double> HostedStudy::best_scores(int cell) const { return state_->worlds.best_scores(cell); }

void HostedStudy::give_best_scores(int cell, std::vector<double> scores) {
  state_->worlds.give_best_scores(cell, std::move(scores));
}

std::vector<RunToRepeat> HostedStudy::open(const std::string& folder, const Control& control) {
  State& state = *state_;
  state.options = {.folder = folder, .control = control};
  state.session.emplace(control).warn_of(state.plan.warnings);
  const auto is_hosted = [&plan = state.plan](const RunKey& run) {
    const Entrant& entrant = plan.cells[run.cell].entrants[run.entrant];
    return entrant.is_python_class || entrant.settings.text("name") == kLoopMethod;
  };
  std::vector<RunToRepeat> runs;
  for (const Probe& probe :
       state.study.emplace(state.worlds, state.options, *state.session, is_hosted).delegated_checks())
    runs.emplace_back(keys_of({probe.run})[0], probe.is_routine, probe.seems_unchanged);
  return runs;
}

bool HostedStudy::has_pending() const { return state_->study.value().has_pending(); }

void HostedStudy::check(const Key& key, const std::string& record) {
  state_->study.value().check(run_of(key), decode_record(record).value());
}

std::vector<Key> HostedStudy::begin() { return keys_of(state_->study.value().begin()); }

std::string HostedStudy::execute(const Key& key) {
  const RunKey run = run_of(key);
  RunRecord record;
  with_threads(1, [&] { record = mtbo::execute(state_->built_for(key), run, {}); });
  if (record.failure && !state_->host.keeps_going()) {
    const Cell& cell = state_->plan.cells[run.cell];
    throw InputError(fmt::format("{} on {}, seed {}, round {}: {}", cell.entrants[run.entrant].label,
                                 cell.label, run.seed, record.output.round, *record.failure));
  }
  return encode_record(record);
}

std::unique_ptr<Loop> HostedStudy::begin_loop(const Key& key) {
  return std::make_unique<HostedLoop>(state_->built_for(key), run_of(key));
}

void HostedStudy::store(const Key& key, const std::string& record) {
  state_->study.value().store(run_of(key), decode_record(record).value());
}

void HostedStudy::work() {
  work_through(state_->worlds, state_->study.value(), state_->options.control.stop);
}

Results HostedStudy::finish() { return state_->study.value().finish(); }

}  // namespace mtbo::embedding
