// The typed library, through its installed headers alone.
#include <filesystem>

#include "mtbo/advisor.h"
#include "mtbo/gate.h"
#include "mtbo/run.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

namespace mtbo::testing {
namespace {

Study tiny_study(const Extensions& extensions = {}) {
  return Study::parse("{seeds: 4, scenario: forrester, budget: {rounds: 1}, methods: [mtbo, sobol]}",
                      extensions);
}

std::vector<std::vector<Field>> rows_in(const Results& results, const char* table) {
  return results.table(table).rows;
}

// y = x + 10 must not rise more than 5% above the control's, at x = 0.
class Slope final : public Scenario {
 public:
  explicit Slope(const std::vector<std::string>& names) {
    for (const std::string& name : names) description_.problem.parameters.push_back({name});
    description_.status_quo = Point(names.size(), 0);
  }
  [[nodiscard]] const Description& description() const override { return description_; }
  [[nodiscard]] Readings online(const std::vector<Point>& arms) const override {
    Readings readings;
    for (const Point& arm : arms) readings.push_back({{arm.at(0) + 10, 0.01}});
    return readings;
  }
  [[nodiscard]] Readings offline(const std::vector<Point>& arms, std::optional<RandomStream>) const override {
    return online(arms);
  }

 private:
  Description description_{.problem = {{}, {"y"}, {{"y", Limit::kAtMost, 5, true}}, "control"},
                           .metrics = {"y"},
                           .baseline = 10,
                           .penalty = 0.1};
};

// Tests and recommends the arm whose parameters are all `at`.
class Stubborn final : public Method {
 public:
  explicit Stubborn(Point arm) : arm_(std::move(arm)) {}
  void tell(const std::vector<Observation>& rows) override {
    if (rows.back().source == Source::kOnline) latest_ = rows.back().arm_name;
  }
  std::vector<Point> ask(const Request& /*request*/) override { return {arm_}; }
  Recommendation recommend() override { return {latest_, {}}; }

 private:
  Point arm_;
  std::optional<std::string> latest_;
};

Extensions slope_with(const std::vector<std::string>& names, double hidden_shift = 0) {
  return {{{"stubborn", "",
            [=](OptionReader& reader) -> MethodFactory {
              const double at = reader.number("at", 0.4, {0, 1}) + hidden_shift;
              if (hidden_shift < 0) return [](const MethodContext&) -> std::unique_ptr<Method> { throw 42; };
              return [=](const MethodContext& context) {
                return std::make_unique<Stubborn>(Point(context.problem.dimensions(), at));
              };
            }}},
          {{"slope", "", [=](OptionReader&) {
              return ScenarioRecipe{
                  [=](int, BuildCache&) { return std::make_shared<Slope>(names); }, 1, {2, 0, 1, 0, 1, 0}};
            }}}};
}

Study slope_study(const Extensions& extensions) {
  return Study::parse("{seeds: 2, scenario: slope, methods: [stubborn]}", extensions);
}

TEST_CASE("A study gives the same numbers in memory, in a folder, saved afterwards and loaded again") {
  const Scratch scratch;
  const Results memory = run(tiny_study());
  const Results stored = run(tiny_study(), {scratch / "run"});
  const Results saved = merge({memory}, scratch / "saved");
  CHECK(memory.status == Results::Status::kComplete);
  CHECK(memory.num_finished == 8);
  const MethodResults& method = memory.cells.at(0).method("mtbo");
  CHECK(method.scores() == memory.table("trace").where("method", "mtbo").where("round", 1).numbers("score"));
  CHECK(method.score().value ==
        memory.table("summary").where("method", "mtbo").where("measure", "score").number("mean", 1));
  for (const Results& other :
       {stored, saved, load_results(scratch / "run"), run(tiny_study(), {scratch / "saved"})}) {
    for (const char* table : {"trace", "observations", "comparisons"})
      CHECK(rows_in(other, table) == rows_in(memory, table));
    CHECK(other.text() == memory.text());
  }
  CHECK(compare(memory, stored).verdict == Verdict::kPass);
  CHECK(compare_folders(scratch / "run", scratch / "saved", {0.0}).cells.at(0).pairing.differences ==
        std::vector<double>(4, 0));
  CHECK_THROWS_WITH(memory.table("tarce"), has_text("did you mean 'trace'"));
  CHECK_THROWS_AS(run(tiny_study(), {.shard = 1}), InputError);
  CHECK_THROWS_AS(tiny_study().set("budget.rounds", "-1").validate(), InputError);
}

TEST_CASE("A stop keeps the finished runs and fails none, and the study resumes") {
  const Scratch scratch;
  std::stop_source stopper;
  const auto stop_after_three = [&](const Progress& progress) {
    if (progress.stage == "runs" && progress.done == 3) stopper.request_stop();
  };
  const Results stopped = run(
      tiny_study(), {.folder = scratch / "out", .control = {1, stop_after_three, {}, stopper.get_token()}});
  CHECK(stopped.status == Results::Status::kStopped);
  CHECK(std::tuple(stopped.num_finished, stopped.num_failed, stopped.num_missing) == std::tuple(3U, 0U, 5U));
  std::size_t left = 0;
  const Results resumed = run(
      tiny_study(),
      {.folder = scratch / "out", .control = {0, [&](const Progress& progress) { left = progress.total; }}});
  CHECK(left == 5);
  CHECK(rows_in(resumed, "trace") == rows_in(run(tiny_study()), "trace"));
}

TEST_CASE("A relative constraint is scored against the status quo, in percentage points") {
  const auto last_point = [](const char* at) {
    return run(slope_study(slope_with({"x"})).set("methods.stubborn.at", at))
        .cells[0]
        .methods[0]
        .runs.at(0)
        .trace.back();
  };
  CHECK(last_point("0.4").recommended_feasible == true);
  CHECK_THAT(last_point("0.4").score, WithinAbs(0.4, 1e-9));
  CHECK(last_point("0.8").recommended_feasible == false);
  CHECK_THAT(last_point("0.8").score, WithinAbs(0.8 - 0.1 * 3, 1e-9));
}

TEST_CASE("A parameter that bears the name of another column keeps its values") {
  const Scratch scratch;
  const Study study = slope_study(slope_with({"seed", "method", "scenario", "mean", "round"}));
  run(study, {scratch / "out"});
  std::filesystem::remove_all(scratch / "out" / "runs");
  const Table rows =
      run(study, {scratch / "out"}).table("observations").where("seed", 1).where("trial_index", 1);
  for (const char* column :
       {"parameter.seed", "parameter.method", "parameter.scenario", "parameter.mean", "parameter.round"})
    CHECK(rows.number(column) == 0.4);
  CHECK(rows.number("round") == 1);
  const Experiment read =
      Experiment::load(scratch / "out/problems/slope.yaml", scratch / "out/observations.csv", {{"seed=1"}});
  CHECK(read.observations().back().parameters == Point(5, 0.4));
}

TEST_CASE("Whatever a method throws fails its run alone, and an impossible problem is refused") {
  const Results results = run(slope_study(slope_with({"x"}, -1)));
  CHECK(results.status == Results::Status::kIncomplete);
  CHECK(results.cells[0].methods[0].failures.size() == 2);
  CHECK_THROWS_WITH(run(slope_study(slope_with({"x", "x"}))), has_text("two parameters"));
}

TEST_CASE("A folder takes an option that a release adds, at its default, and refuses another version") {
  const Scratch scratch;
  Extensions extensions = slope_with({"x"});
  run(slope_study(extensions), {scratch / "out"});
  extensions.methods[0].configure = [older = extensions.methods[0].configure](OptionReader& reader) {
    reader.flag("novel", false);
    return older(reader);
  };
  CHECK(run(slope_study(extensions).set("seeds", "2-2"), {scratch / "out"}).num_finished == 3);
  CHECK_THROWS_WITH(run(slope_study(extensions).set("methods.stubborn.novel", "true"), {scratch / "out"}),
                    has_text("novel"));
  extensions.methods[0].version = 2;
  CHECK_THROWS_WITH(run(slope_study(extensions), {scratch / "out"}), has_text("version"));
}

TEST_CASE("A folder refuses a new option whose default changes the stored runs") {
  const Scratch scratch;
  run(slope_study(slope_with({"x"})), {scratch / "out"});
  Extensions changed = slope_with({"x"}, 0.1);
  changed.methods[0].configure = [older = changed.methods[0].configure](OptionReader& reader) {
    reader.flag("novel", true);
    return older(reader);
  };
  CHECK_THROWS_WITH(run(slope_study(changed), {scratch / "out"}), has_text("now gives other results"));
}

TEST_CASE("An extension replaces a built-in entry of its name, but not another extension") {
  Extensions extensions = slope_with({"x"});
  extensions.methods[0].name = "sobol";
  extensions.scenarios[0].name = "forrester";
  const std::string config = "{seeds: 1, scenario: forrester, methods: [sobol]}";
  CHECK_THAT(run(Study::parse(config, extensions)).cells[0].methods[0].scores().at(0), WithinAbs(0.4, 1e-9));
  extensions.methods.push_back(extensions.methods[0]);
  CHECK_THROWS_WITH(Study::parse(config, extensions).validate(), has_text("is taken"));
}

TEST_CASE("The advisor gives typed advice, and warns through its Control") {
  std::string data = "arm_name,trial_type,trial_index,metric_name,mean,sem,x\npending,online,0,y,,,0.95\n";
  for (int i = 0; i < 10; ++i)
    data += "a" + std::to_string(i) + ",online,0,y," + std::to_string(-(i - 3) * (i - 3)) + ",0.1,0." +
            std::to_string(i) + "\n";
  const Experiment experiment =
      Experiment::parse("{parameters: [{name: x, lower: 0, upper: 1}], objective: {metric: y}}", data);
  Texts warnings;
  const Advice advice = fit(
      experiment, {.control = {.on_warning = [&](const std::string& text) { warnings.push_back(text); }}});
  CHECK(advice.recommendation.arm_name == "a3");
  CHECK_THAT(advice.predict({{"between", {0.55}}}).number("mean"), WithinAbs(-6.25, 0.3));
  CHECK_THAT(warnings.at(0), has_text("pending"));
  CHECK_THAT(suggest(experiment, {.count = 2}).arms.at(0).parameters[0], WithinAbs(0.3, 0.1));
}

}  // namespace
}  // namespace mtbo::testing
