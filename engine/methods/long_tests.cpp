// This method is noisy EI on arms that each run for a fixed number of days.
#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"

namespace mtbo {
namespace {

class LongTests final : public Learner {
 public:
  LongTests(const MethodContext& context, const Recipe& recipe, int test_days)
      : Learner(context, recipe), test_days_(test_days) {}

  std::vector<Point> ask(const Request& request) override {
    std::vector<Point> arms;
    for (const RunningArm& arm : request.running) {
      if (arm.days_running < test_days_) arms.push_back(arm.parameters);
    }
    const int free = request.count - static_cast<int>(arms.size());
    if (free > 0)
      std::ranges::copy(Learner::ask({request.round, request.source, free}), std::back_inserter(arms));
    return arms;
  }

 private:
  int test_days_;
};

}  // namespace

MethodFactory configure_long_tests(OptionReader& reader) {
  Recipe recipe = read_recipe(reader, kOnlineOnlyModel);
  recipe.simulates = false;
  const int test_days = reader.integer("test_days", 14, {1, 1e6});
  return
      [=](const MethodContext& context) { return std::make_unique<LongTests>(context, recipe, test_days); };
}

}  // namespace mtbo
