#include <cmath>

#include "experiments/base/text.h"
#include "tests/support/catch.h"
#include "tests/support/parsers.h"

namespace mtbo {
namespace {

std::string awkward_text(RandomStream& random) {
  const Texts pieces{"a", "é", "=", "+", "-", "@", "'", "\"", ",", ";", "\n", "1", "<", ": ", "#", "\\"};
  std::string text = pieces[random.below(static_cast<int>(pieces.size()))];
  while (random.below(4) > 0) text += pieces[random.below(static_cast<int>(pieces.size()))];
  return text;
}

TEST_CASE("cells come back from CSV as they were written") {
  RandomStream random(2);
  for (int i = 0; i < 2000; ++i) {
    const Texts cells{awkward_text(random), "", awkward_text(random)};
    const char separator = ",;\t"[i % 3];
    std::vector<Texts> read;
    const std::string text = csv_line(cells, separator);
    CsvReader reader(text, separator, "text");
    while (const std::optional<CsvLine> line = reader.next()) read.push_back(line->fields);
    REQUIRE(read == std::vector<Texts>{cells});
  }
}

TEST_CASE("a formula stays text in CSV, and a negative number stays a number") {
  CHECK(csv_line({"=1+1", "@a", "-x", "-1.5"}) == "'=1+1,'@a,'-x,-1.5\n");
}

TEST_CASE("numbers come back exactly") {
  RandomStream random(3);
  for (int i = 0; i < 2000; ++i) {
    const double value = random.normal() * std::exp(40 * random.normal());
    REQUIRE(parse_number(format_number(value)) == value);
  }
}

TEST_CASE("a record comes back whole, and any cut or changed byte is noticed") {
  RandomStream random(4);
  RunRecord record{.digest = "digest", .failure = awkward_text(random), .cpu_seconds = 0.1};
  record.output.tables["trace"] = {{"a", "b"}, {{awkward_text(random), "1.5"}}};
  const std::string text = encode_record(record);
  const RunRecord read = decode_record(text).value();
  CHECK(read.failure == record.failure);
  CHECK(read.output.tables.at("trace").rows == record.output.tables["trace"].rows);
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string changed = text;
    changed[i] ^= 1;
    REQUIRE_FALSE(decode_record(changed));
    REQUIRE_FALSE(decode_record(text.substr(0, i)));
  }
}

TEST_CASE("a problem comes back from its file, whatever its names") {
  RandomStream random(5);
  for (int i = 0; i < 200; ++i) {
    Problem problem = testing::small_problem();
    problem.parameters[0].name = "p" + on_one_line(awkward_text(random)) + "q";
    problem.constraints[0].bound = random.normal();
    REQUIRE(problem_as_json(read_problem(parse_yaml(problem_as_yaml(problem), "text")).problem) ==
            problem_as_json(problem));
  }
}

TEST_CASE("the protocol names a choice by its label, and refuses an arm that the problem does not admit") {
  const Problem problem{{Parameter::of_labels("kind", {"trees", "net"}),
                         Parameter::of_values("fixed", {5}),
                         {"size", 4, 20, false, false, 4}},
                        {"y"},
                        {},
                        {},
                        {{{0, 1, 1}, 0, 20}}};
  CHECK_THAT(protocol::tell(problem, {{.arm_name = "a", .metric_name = "y", .parameters = {1, 5, 8}}}),
             has_text(R"({"kind":"net","fixed":5,"size":8})"));
  CHECK(protocol::read_arms(R"({"arms":[{"kind":"net","size":12}]})", problem, 1) ==
        std::vector<Point>{{1, 5, 12}});
  CHECK_THROWS_WITH(protocol::read_arms(R"({"arms":[{"kind":1,"size":12}]})", problem, 1),
                    has_text("one of trees, net"));
  CHECK_THROWS_WITH(protocol::read_arms(R"({"arms":[{"kind":"net","size":13}]})", problem, 1),
                    has_text("steps"));
  CHECK_THROWS_WITH(protocol::read_arms(R"({"arms":[{"kind":"net","size":16}]})", problem, 1),
                    has_text("parameter_constraints"));
}

TEST_CASE("the config in a manifest plans the same study again") {
  for (const ShippedConfig& config : shipped_configs()) {
    const Plan first = make_plan(parse_config(std::string(config.text), "first"));
    const Plan second = make_plan(parse_config(first.config.dump(2), "second"));
    INFO(config.name);
    CHECK(first.config == second.config);
    CHECK(first.runs().size() == second.runs().size());
    CHECK(first.cells.back().swept == second.cells.back().swept);
  }
}

}  // namespace
}  // namespace mtbo
