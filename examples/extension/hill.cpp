#include "hill.h"

#include <cmath>

namespace {

class Hill final : public mtbo::Scenario {
 public:
  explicit Hill(double shift) : shift_(shift) {}

  [[nodiscard]] const Description& description() const override { return description_; }

  [[nodiscard]] mtbo::Readings online(const std::vector<mtbo::Point>& arms) const override {
    return heights(arms, /*shift=*/0, /*sem=*/0.05);
  }

  [[nodiscard]] mtbo::Readings offline(const std::vector<mtbo::Point>& arms,
                                       std::optional<mtbo::RandomStream> /*window*/) const override {
    return heights(arms, shift_, /*sem=*/0.01);
  }

 private:
  // Noiseless: the study adds noise with the standard error `sem`.
  static mtbo::Readings heights(const std::vector<mtbo::Point>& arms, double shift, double sem) {
    mtbo::Readings readings;
    for (const mtbo::Point& arm : arms) {
      const double distance = std::hypot(arm[0] - 0.3 - shift, arm[1] - 0.6);
      readings.push_back({{std::exp(-8 * distance * distance), sem}});
    }
    return readings;
  }

  double shift_;
  Description description_{.problem = {.parameters = {{"x", 0, 1}, {"y", 0, 1}},
                                       .objective = {"height", mtbo::Goal::kMaximize},
                                       .constraints = {},
                                       .status_quo = {}},
                           .metrics = {"height"},
                           .optimum = 1};
};

}  // namespace

mtbo::ScenarioRecipe configure_hill(mtbo::OptionReader& reader) {
  const double shift = reader.number("shift", 0.1, {0, 0.5});
  return {.build = [shift](int /*world_seed*/, mtbo::BuildCache&) { return std::make_shared<Hill>(shift); },
          .budget = {.initial_online = 4,
                     .initial_offline = 16,
                     .rounds = 2,
                     .candidates = 6,
                     .online_per_round = 2,
                     .anchors = 2}};
}
