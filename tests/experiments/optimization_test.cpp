#include <array>

#include "experiments/base/table_text.h"
#include "experiments/bench/budget.h"
#include "experiments/study/kind.h"
#include "tests/support/catch.h"

namespace mtbo {
namespace {

// Arm x = 1 to 4 has the row of the table below. Every other point is infeasible.
class Lookup final : public Scenario {
 public:
  [[nodiscard]] const Description& description() const override { return description_; }
  [[nodiscard]] Readings online(const std::vector<Point>& arms) const override {
    constexpr std::array<std::array<double, 2>, 5> kRows{{{0, -1}, {9, -1}, {1, 1}, {8, -0.1}, {2, 0}}};
    Readings readings;
    for (const Point& arm : arms) {
      const auto [gain, slack] = kRows[arm[0] == std::floor(arm[0]) ? static_cast<int>(arm[0]) : 0];
      readings.push_back({{gain}, {slack}});
    }
    return readings;
  }
  [[nodiscard]] Readings offline(const std::vector<Point>& arms, std::optional<RandomStream>) const override {
    return online(arms);
  }

 private:
  Description description_{{{{"x", 0, 4}}, {"gain"}, {{"slack"}}, {}}, {"gain", "slack"}, {}, 0, 2};
};

// Tests arm k in round k, and recommends the latest.
class InOrder final : public Method {
 public:
  void tell(const std::vector<Observation>& observations) override { latest_ = observations.back().arm_name; }
  std::vector<Point> ask(const Request& request) override { return {{1.0 * request.round}}; }
  Recommendation recommend() override { return {latest_, {}}; }

 private:
  std::string latest_;
};

TEST_CASE("best_tested skips infeasible arms, and the score charges for violations") {
  const Budget budget{1, 0, 4, 0, 1, 0};
  const Entrant entrant{.factory = [](const MethodContext&) { return std::make_unique<InOrder>(); }};
  RunLog log;
  run_schedule({Lookup(), budget, entrant, 0}, log);
  std::vector<Texts> rows;
  rows.reserve(log.trace.size());
  for (const TracePoint& point : log.trace)
    rows.push_back(texts_of({point.num_online, point.best_tested, point.recommended,
                             *point.recommended_feasible ? 1 : 0, point.score}));
  CHECK(rows == std::vector<Texts>{{"1", "", "0", "0", "0"},
                                   {"2", "", "9", "0", "7"},
                                   {"3", "1", "1", "1", "1"},
                                   {"4", "1", "8", "0", "7.8"},
                                   {"5", "2", "2", "1", "2"}});
}

}  // namespace
}  // namespace mtbo
