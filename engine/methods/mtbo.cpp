// This is Algorithm 1 of Letham and Bakshy (2019), with the variants that differ from it by an option.
#include <algorithm>
#include <cstdint>

#include "engine/decision/selection.h"
#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"
#include "engine/problem/choice.h"

namespace mtbo {
namespace {

enum class Selection : std::uint8_t { kThompson, kExpected, kReoptimize };

struct MtboOptions {
  Recipe recipe;
  Selection selection;
};

// Each round simulates a batch of candidates, and then selects the online tests among them.
class Mtbo final : public Learner {
 public:
  Mtbo(const MethodContext& context, const MtboOptions& options)
      : Learner(context, options.recipe),
        selection_(options.selection),
        thompson_random_(context.random.child("thompson")) {}

  std::vector<Point> ask(const Request& request) override {
    if (request.source == Source::kOffline) return candidates_ = Learner::ask(request);
    if (selection_ == Selection::kReoptimize || candidates_.empty()) return Learner::ask(request);

    std::vector<Point> points = candidates_;
    for (Point& point : points) point = evidence().domain().encode(point);
    const int count = std::min(request.count, static_cast<int>(points.size()));
    const std::vector<int> chosen =
        selection_ == Selection::kThompson
            ? select_by_thompson(belief(), points, count, thompson_random_.child(request.round),
                                 evidence().tested().points)
            : select_by_merit(belief(), points, count);
    std::vector<Point> arms;
    arms.reserve(count);
    for (const int index : chosen) arms.push_back(candidates_[index]);
    candidates_.clear();
    return arms;
  }

 private:
  Selection selection_;
  RandomStream thompson_random_;
  std::vector<Point> candidates_;
};

MethodFactory configure_with(OptionReader& reader, const ModelOptions& model) {
  MtboOptions options{
      {separate_modeler(read_model_options(reader, model)), gradient_proposer(read_search_options(reader))},
      read_choice(reader, "selection", Selection::kThompson,
                  {{"thompson", Selection::kThompson},
                   {"expected", Selection::kExpected},
                   {"reoptimize", Selection::kReoptimize}})};
  options.recipe.simulates =
      read_choice(reader, "simulator", true, {{"every_round", true}, {"start_only", false}});
  options.recipe.rule = read_rule(reader);
  return [options](const MethodContext& context) { return std::make_unique<Mtbo>(context, options); };
}

}  // namespace

MethodFactory configure_mtbo(OptionReader& reader) { return configure_with(reader, {}); }

MethodFactory configure_mtbo_2019(OptionReader& reader) {
  return configure_with(reader, {.kernel = Kernel::kMatern52,
                                 .prior = LengthscalePrior::kGamma,
                                 .correlation = CorrelationPrior::kPositiveUniform,
                                 .learn_means = false});
}

}  // namespace mtbo
