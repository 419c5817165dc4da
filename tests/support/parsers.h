#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/problem/design.h"
#include "experiments/base/csv.h"
#include "experiments/bench/problem_format.h"
#include "experiments/bench/protocol.h"
#include "experiments/data/arm_reader.h"
#include "experiments/data/user_data.h"
#include "experiments/store/record.h"
#include "experiments/study/config/config.h"
#include "experiments/study/plan.h"
#include "mtbo/errors.h"

// Each parser with a valid sample, for the property tests and the fuzzer. Whatever the text, `read`
// either throws InputError or accepts it, and then checks what the parser promises.
namespace mtbo::testing {

struct Parser {
  std::string_view name;
  std::string sample;
  void (*read)(const std::string& text);
};

inline void promise(bool kept) {
  if (!kept) throw std::logic_error("a parser accepted what it must not");
}

inline Problem small_problem() {
  return {{{"x", 0, 1}, {"depth", 1, 9, true, true}}, {"gain"}, {{"cost", Limit::kAtMost, 3}}, "control"};
}

inline void read_as_config(const std::string& text) {
  const Plan plan = make_plan(parse_config(text, "text"));
  promise(!plan.cells.empty() && plan.cells[0].seeds.size() > 0);
  static_cast<void>(plan.config.dump());
}

inline void read_as_problem(const std::string& text) {
  const Problem problem = read_problem(parse_yaml(text, "text")).problem;
  for (const Parameter& parameter : problem.parameters)
    promise(parameter.lower < parameter.upper || parameter.values.size() == 1);
  promise(problem.admits(space_filling_design(problem, 1, RandomStream(0))[0]));
  promise(problem_as_json(problem_from_json(problem_as_json(problem))) == problem_as_json(problem));
}

inline void read_as_data(const std::string& text) {
  for (const DataRow& row : read_user_data({small_problem()}, text, "text", {}).rows) {
    promise(row.parameters.size() == 2 && (row.state == RunState::kFinished) == std::isfinite(row.mean));
    promise(std::isnan(row.sem) || row.sem >= 0);
  }
}

inline void read_as_wide_table(const std::string& text) {
  static const ProblemFile file =
      read_problem(parse_yaml("{parameters: [{name: x, lower: 0, upper: 1, step: 0.1}, {name: kind, values: "
                              "[a, b, c]}, {name: k, value: 2}], objective: {metric: gain},"
                              " sources: [{name: cheap, columns: {gain: LF}}], status_quo: control}",
                              "problem"));
  const UserData data = read_user_data(file, text, "text", {});
  for (const DataRow& row : data.rows) {
    promise((row.state == RunState::kFinished) == std::isfinite(row.mean));
    const bool has_stopped = row.state == RunState::kFailed || row.state == RunState::kPruned;
    promise(row.source == Source::kOffline || data.is_baseline(row) ||
            (has_stopped && std::isnan(row.parameters[1])) ||
            data.problem().parameters[1].admits(row.parameters[1]));
  }
  for (const NamedArm& arm : read_arms(file, text, "text")) promise(std::isfinite(arm.parameters.at(0)));
}

inline void read_as_arms(const std::string& text) {
  const std::vector<Point> arms = protocol::read_arms(text, small_problem(), 2);
  promise(arms.size() <= 2);
  for (const Point& arm : arms) promise(arm[0] >= 0 && arm[0] <= 1);
}

inline void read_as_recommendation(const std::string& text) {
  Problem problem;
  if (text.find("arm_names") != std::string::npos) problem.other_objectives.resize(1);
  protocol::read_recommendation(text, problem);
}

// With a checksum that fits, so that the reading behind it is reached.
inline void read_as_record(const std::string& text) {
  const auto record = decode_record(R"({"checksum":")" + digest_of(text) + R"(","run":)" + text + "}\n");
  if (!record) throw InputError("damaged");
  promise(decode_record(encode_record(*record)).has_value());
}

inline std::array<Parser, 8> parsers() {
  return {{
      {"config",
       "seeds: 2-5\nscenarios:\n  - &a {name: hartmann6, label: h, budget: {rounds: 1}}\n  - gp_sample\n"
       "methods: [sobol, {name: mtbo, label: m, kernel: matern52}]\nsweep:\n  methods.m.rank: [1, 2]\n",
       read_as_config},
      {"problem",
       "parameters:\n  - {name: x, lower: 0.1, upper: 10, scale: log}\nobjective: {metric: gain, goal: "
       "maximize}\n"
       "constraints:\n  - {metric: cost, at_most: 3, relative: true}\nstatus_quo: control\n",
       read_as_problem},
      {"data",
       "Title\narm_name;trial_type;trial_index;metric_name;mean;sem;x;depth\r\ncontrol;online;0;gain;1,5;0;0,"
       "5;2\r\n"
       "\"a;b\";Offline;1;cost;;;1;9\r\n",
       read_as_data},
      {"space",
       "parameters: [{name: a, values: [u, v]}, {name: b, lower: 0, upper: 8, step: 2, column: B}, {name: c, "
       "lower: 0, upper: 9}, {name: d, type: fixed, value: 1}]\nobjective: {metric: m}\ncolumns: {m: "
       "value}\nsources: [online, {name: s, cost: 0.1}]\nparameter_constraints: [{weights: {b: 1, c: 1}, "
       "equals: 7}]\n",
       read_as_problem},
      {"wide",
       ",arm_name,params_x,kind,gain,gain_sem,LF,state\n0,control,,,1,0.1,,COMPLETE\n1,p,0.3,B,,,,FAIL\n2,q,"
       "0.5,c,2,,1.5,COMPLETE\n",
       read_as_wide_table},
      {"arms", R"({"arms":[{"x":0.25,"depth":3},{"x":1,"depth":9,"note":null}]})", read_as_arms},
      {"recommendation", R"({"arm_name":"1_3","diagnostics":{"rho":0.9}})", read_as_recommendation},
      {"record",
       R"({"digest":"d","round":1,"cpu_seconds":0.5,"wall_seconds":1,"failure":"f",)"
       R"("tables":{"trace":{"columns":["a","b"],"rows":[["1",""]]}}})",
       read_as_record},
  }};
}

}  // namespace mtbo::testing
