// A checked config, with its worlds and its runs.
#include <fmt/format.h>

#include "experiments/base/files.h"
#include "experiments/bench/arm_check.h"
#include "experiments/bench/budget.h"
#include "experiments/bench/external_method.h"
#include "experiments/bench/protocol.h"
#include "experiments/study/config/config.h"
#include "experiments/study/loop_run.h"
#include "experiments/study/runner.h"
#include "mtbo/errors.h"
#include "python/bindings/callbacks.h"

namespace mtbo::python {
namespace {

/// A cell, an entrant and a seed.
using Key = std::tuple<int, int, int>;

RunKey run_of(const Key& key) { return std::make_from_tuple<RunKey>(key); }

std::vector<Key> keys_of(const std::vector<RunKey>& runs) {
  std::vector<Key> keys(runs.size());
  std::ranges::transform(runs, keys.begin(),
                         [](const RunKey& run) { return Key(run.cell, run.entrant, run.seed); });
  return keys;
}

// The protocol's first message, which says all that a method may know.
std::string introduce(const Scenario::Description& description, const Budget& budget, int seed) {
  return protocol::start({.problem = description.problem,
                          .budget = budget,
                          .seed = seed,
                          .penalty = description.penalty,
                          .pool = description.pool,
                          .penalty_weights = description.penalty_weights});
}

class Door {
 public:
  Door(const std::string& text, const std::string& origin, const Texts& settings, py::object host,
       std::shared_ptr<Watch> watch)
      : watch_(std::move(watch)), callbacks_(std::move(host), watch_) {
    Node config = parse_config(text, origin);
    for (const std::string& setting : settings) apply_setting(config, setting);
    const Extensions extensions = callbacks_.extensions_for(config);
    plan_ = watch_->wait_for([&] { return make_plan(config, extensions); });
    worlds_.emplace(plan_);
  }

  /// Returns the stored runs that Python must repeat, and pass to `check`, before it calls `begin`.
  /// Each comes with its probe's `is_routine` and `seems_unchanged`.
  std::vector<std::tuple<Key, bool, bool>> open(const std::string& folder) {
    options_ = {.folder = folder, .control = watch_->control()};
    session_.emplace(options_.control).warn_of(plan_.warnings);
    const auto is_python = [this](const RunKey& run) {
      const std::string name = plan_.cells[run.cell].entrants[run.entrant].settings.text("name");
      return names_a_class(name) || name == kLoopMethod;
    };
    std::vector<std::tuple<Key, bool, bool>> checks;
    for (const Probe& probe : watch_->wait_for(
             [&] { return study_.emplace(*worlds_, options_, *session_, is_python).delegated_checks(); }))
      checks.emplace_back(keys_of({probe.run})[0], probe.is_routine, probe.seems_unchanged);
    return checks;
  }

  [[nodiscard]] bool has_pending() const { return study_.value().has_pending(); }

  void check(const Key& key, const std::string& record) {
    study_.value().check(run_of(key), decode_record(record).value());
  }

  /// Returns the runs that Python is to do.
  std::vector<Key> begin() {
    return keys_of(watch_->wait_for([&] { return study_.value().begin(); }));
  }

  [[nodiscard]] std::size_t num_runs() const { return plan_.runs().size(); }
  [[nodiscard]] std::vector<double> best_scores(int cell) const { return worlds_->best_scores(cell); }
  void give_best_scores(int cell, std::vector<double> scores) {
    worlds_->give_best_scores(cell, std::move(scores));
  }

  void work() {
    watch_->wait_for([&] {
      work_through(*worlds_, study_.value(), options_.control.stop);
      return true;
    });
  }

  /// On the calling thread alone, where a debugger works.
  py::bytes execute_here(const Key& key) {
    RunRecord record;
    try {
      const py::gil_scoped_release release;
      with_threads(1, [&] { record = execute(built_for(key), run_of(key), {}); });
    } catch (...) {
      watch_->throw_any_failure();
      throw;
    }
    watch_->throw_any_failure();
    if (record.failure && !callbacks_.keeps_going()) {
      const auto [cell, entrant, seed] = run_of(key);
      throw InputError(fmt::format("{} on {}, seed {}, round {}: {}",
                                   plan_.cells[cell].entrants[entrant].label, plan_.cells[cell].label, seed,
                                   record.output.round, *record.failure));
    }
    return encode_record(record);
  }

  void store(const Key& key, const std::string& record) {
    study_.value().store(run_of(key), decode_record(record).value());
    watch_->show();
  }

  Results finish() {
    return watch_->wait_for([&] { return study_.value().finish(); });
  }

  std::unique_ptr<LoopRun> begin_loop(const Key& key) {
    return watch_->compute([&] { return std::make_unique<LoopRun>(built_for(key), run_of(key)); });
  }

  /// Of each cell, with its label: 0 under a schedule of rounds, and what all those rounds would cost.
  [[nodiscard]] std::vector<std::tuple<std::string, double, double>> costs() const {
    std::vector<std::tuple<std::string, double, double>> found;
    for (const Cell& cell : plan_.cells) {
      if (!plan_.kind->has_methods) throw InputError("a loop needs an optimization study");
      Problem sources;
      sources.simulators =
          cell.entrants[0].uses_simulators ? cell.scenario.simulators : std::vector<Simulator>();
      sources.online_cost = cell.scenario.online_cost;
      const Budget& budget = cell.budgets[0];
      found.emplace_back(cell.label, budget.cost,
                         initial_cost(budget, sources) + budget.rounds * round_cost(budget, sources));
    }
    return found;
  }

  [[nodiscard]] std::string title(int cell) const {
    return cell_title(plan_.cells.at(cell).label, plan_.swept_keys, plan_.cells.at(cell).swept);
  }

  // The rest is of the first world.
  std::pair<std::string, Texts> describe() {
    const Scenario& scenario = *watch_->compute([&] { return &built_for({}).of({}); });
    return {introduce(scenario.description(), plan_.cells[0].budget, 0), scenario.description().metrics};
  }

  [[nodiscard]] std::optional<Point> status_quo() const { return world().description().status_quo; }

  std::pair<double, double> survey() {
    const WorldFacts facts = watch_->compute([&] { return worlds_->survey(0).worlds[0]; });
    return {facts.best_score, facts.rho};
  }

  Matrix truth(const Matrix& arms, const std::string& source) {
    std::vector<std::vector<double>> values;
    for (const std::vector<Reading>& arm : read(arms, source_named(world().description().problem, source))) {
      std::ranges::transform(arm, std::back_inserter(values.emplace_back()), &Reading::value);
    }
    return matrix_of(values, world().description().metrics.size());
  }

  std::vector<double> score(const Matrix& arms) {
    const Readings readings = read(arms, 0);
    return watch_->compute([&] {
      worlds_->prepare(0);
      const Judge judge(world(), worlds_->input_of({}).best_score);
      std::vector<double> scores(readings.size());
      std::ranges::transform(readings, scores.begin(), [&](const auto& arm) { return judge(arm).score; });
      return scores;
    });
  }

  std::string test(const Matrix& arms, const std::string& source_name, int seed) {
    const Problem& problem = world().description().problem;
    const int source = source_named(problem, source_name);
    const std::vector<Point> points = checked(arms);
    return watch_->compute([&] {
      Laboratory laboratory(world(), seed, {.is_steady = true});
      // The round keys the noise, so that calls with other arms get other noise.
      const int round = std::stoi(digest_of(Json(points).dump()).substr(0, 7), nullptr, 16);
      return protocol::tell(problem, laboratory
                                         .run(source == 0 ? Source::kOnline : Source::kOffline, round, points,
                                              std::max(source - 1, 0))
                                         .observations);
    });
  }

  [[nodiscard]] const std::shared_ptr<Watch>& watch() const { return watch_; }

 private:
  const Worlds& built_for(const Key& key) {
    worlds_->build(std::get<0>(key));
    return *worlds_;
  }

  [[nodiscard]] const Scenario& world() const { return worlds_->of({}); }

  [[nodiscard]] std::vector<Point> checked(const Matrix& arms) const {
    std::vector<Point> points = points_of(arms, world().description().problem);
    check_arms(world().description(), points, static_cast<int>(points.size()));
    return points;
  }

  // In parts, between which Ctrl-C is heard.
  Readings read(const Matrix& arms, int source) {
    const std::vector<Point> points = checked(arms);
    return watch_->compute([&] {
      constexpr std::ptrdiff_t kPart = 1024;
      Readings readings;
      for (std::ptrdiff_t first = 0; first < std::ssize(points); first += kPart) {
        const std::vector part(points.begin() + first,
                               points.begin() + std::min(first + kPart, std::ssize(points)));
        std::ranges::move(
            source == 0 ? world().online(part) : world().simulate(source - 1, part, std::nullopt),
            std::back_inserter(readings));
      }
      return readings;
    });
  }

  std::shared_ptr<Watch> watch_;
  Callbacks callbacks_;
  Plan plan_{};
  std::optional<Worlds> worlds_;
  RunOptions options_;
  std::optional<Session> session_;
  std::optional<OpenStudy> study_;
};

}  // namespace

void bind_study(py::module_& module) {
  module.def("config_text", config_text);
  module.def("record_of_failure", [](int round, const std::string& cause) {
    return py::bytes(encode_record({.failure = cause, .output = {.round = round}}));
  });
  module.def("is_failure",
             [](const std::string& record) { return decode_record(record).value().failure.has_value(); });
  module.def("have_same_results", [](const std::string& first, const std::string& second) {
    return same_results(decode_record(first).value(), decode_record(second).value());
  });
  py::class_<LoopRun>(module, "LoopRun")
      .def("introduce",
           [](const LoopRun& run, int seed) { return introduce(run.description(), run.budget(), seed); })
      .def("observations",
           [](const LoopRun& run, std::size_t first) {
             const std::vector<Observation> all = run.observations();
             return protocol::tell(
                 run.description().problem,
                 {all.begin() + static_cast<std::ptrdiff_t>(std::min(first, all.size())), all.end()});
           })
      .def("remaining", &LoopRun::remaining)
      .def("test",
           [](LoopRun& run, const Matrix& arms, const std::string& source, Watch& watch) {
             const Problem& problem = run.description().problem;
             watch.compute([&, points = points_of(arms, problem)] {
               run.test(source_named(problem, source), points);
               return true;
             });
           })
      .def("recommend", &LoopRun::recommend)
      .def("record", [](const LoopRun& run) { return py::bytes(encode_record(run.record())); });
  py::class_<Door>(module, "Study")
      .def(py::init<const std::string&, const std::string&, const Texts&, py::object,
                    std::shared_ptr<Watch>>())
      .def_property_readonly("watch", &Door::watch)
      .def("open", &Door::open)
      .def_property_readonly("num_runs", &Door::num_runs)
      .def_property_readonly("has_pending", &Door::has_pending)
      .def("check", &Door::check)
      .def("begin", &Door::begin)
      .def("best_scores", &Door::best_scores)
      .def("give_best_scores", &Door::give_best_scores)
      .def("work", &Door::work)
      .def("execute", &Door::execute_here)
      .def("store", &Door::store)
      .def("finish", &Door::finish)
      .def("begin_loop", &Door::begin_loop, py::keep_alive<0, 1>())
      .def("costs", &Door::costs)
      .def("title", &Door::title)
      .def("describe", &Door::describe)
      .def("status_quo", &Door::status_quo)
      .def("survey", &Door::survey)
      .def("truth", &Door::truth)
      .def("score", &Door::score)
      .def("test", &Door::test);
}

}  // namespace mtbo::python
