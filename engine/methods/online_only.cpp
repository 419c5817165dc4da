#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"

namespace mtbo {
namespace {

class OnlineOnly final : public Method {
 public:
  OnlineOnly(Learner learner, Rule rule) : learner_(std::move(learner)), rule_(rule) {}

  void tell(const std::vector<Observation>& observations) override { learner_.tell(observations); }

  std::vector<Point> ask(const Request& request) override {
    return request.source == Source::kOnline ? learner_.search(request) : std::vector<Point>();
  }

  Recommendation recommend() override { return learner_.recommend(rule_); }

 private:
  Learner learner_;
  Rule rule_;
};

}  // namespace

MethodFactory configure_online_only(OptionReader& reader) {
  const ModelOptions model = read_model_options(reader, kOnlineOnlyModel);
  const SearchOptions search = read_search_options(reader, {});
  const Rule rule = read_rule(reader);
  return [=](const MethodContext& context) {
    return std::make_unique<OnlineOnly>(Learner(context, model, search), rule);
  };
}

}  // namespace mtbo
