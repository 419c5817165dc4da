// Algorithm 1 of Letham and Bakshy (2019), and the rivals that differ from it by an option.

#include <algorithm>

#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"
#include "engine/problem/choice.h"

namespace mtbo {
namespace {

enum class Selection : std::uint8_t { kThompson, kExpected, kReoptimize };

struct MtboOptions {
  ModelOptions model;
  SearchOptions search;
  Selection selection;
  bool simulate_every_round;
  Rule rule;
};

class Mtbo final : public Method {
 public:
  Mtbo(const MethodContext& context, const MtboOptions& options)
      : options_(options), random_(context.random), learner_(context, options.model, options.search) {}

  void tell(const std::vector<Observation>& observations) override { learner_.tell(observations); }

  std::vector<Point> ask(const Request& request) override {
    if (request.source == Source::kOffline) {
      candidates_ = options_.simulate_every_round ? learner_.search(request) : std::vector<Point>();
      return candidates_;
    }
    if (options_.selection == Selection::kReoptimize || candidates_.empty()) return learner_.search(request);

    std::vector<Point> points;
    points.reserve(candidates_.size());
    for (const Point& candidate : candidates_) points.push_back(learner_.history().space().encode(candidate));
    const int count = std::min(request.count, static_cast<int>(points.size()));
    const std::vector<int> chosen = options_.selection == Selection::kThompson
                                        ? select_by_thompson(learner_.belief(), points, count,
                                                             random_.child("thompson").child(request.round))
                                        : select_by_merit(learner_.belief(), points, count);
    std::vector<Point> arms;
    arms.reserve(count);
    for (const int index : chosen) arms.push_back(candidates_[index]);
    candidates_.clear();
    return arms;
  }

  Recommendation recommend() override { return learner_.recommend(options_.rule); }

 private:
  MtboOptions options_;
  RandomStream random_;
  Learner learner_;
  std::vector<Point> candidates_;
};

MethodFactory configure(OptionReader& reader, const ModelOptions& model) {
  const MtboOptions options{.model = read_model_options(reader, model),
                            .search = read_search_options(reader, {}),
                            .selection = read_choice(reader, "selection", Selection::kThompson,
                                                     {{"thompson", Selection::kThompson},
                                                      {"expected", Selection::kExpected},
                                                      {"reoptimize", Selection::kReoptimize}}),
                            .simulate_every_round = read_choice(
                                reader, "simulator", true, {{"every_round", true}, {"start_only", false}}),
                            .rule = read_rule(reader)};
  return [options](const MethodContext& context) { return std::make_unique<Mtbo>(context, options); };
}

}  // namespace

MethodFactory configure_mtbo(OptionReader& reader) { return configure(reader, {}); }

MethodFactory configure_mtbo_2019(OptionReader& reader) {
  return configure(reader, {.kernel = Kernel::kMatern52,
                            .prior = LengthscalePrior::kGamma,
                            .correlation = CorrelationPrior::kPositiveUniform,
                            .learn_means = false});
}

}  // namespace mtbo
