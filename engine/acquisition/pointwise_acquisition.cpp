#include "engine/acquisition/acquisition.h"

namespace mtbo {
namespace {

class Pointwise final : public Acquisition {
 public:
  Pointwise(Belief belief, std::function<double(const Belief&, const Point&)> value)
      : belief_(std::move(belief)), value_(std::move(value)) {}

  [[nodiscard]] std::unique_ptr<Evaluator> evaluator() const override {
    return std::make_unique<Differences>(*this);
  }

  void watch(const std::vector<Point>& points) override { watched_ = points; }

  void add_arm(const Point& point) override {
    for (Criterion& criterion : belief_.criteria) {
      for (auto& member : criterion.surrogate.members)
        member = member->conditioned_on(
            {point, kOnlineTask, member->predict(point).mean, member->result_noise(kOnlineTask)});
    }
  }

 private:
  class Differences final : public Evaluator {
   public:
    explicit Differences(const Pointwise& owner) : owner_(owner) {}

    double value(Values point, std::span<double> gradient) override {
      constexpr double kStep = 1e-5;
      Point moved(point.begin(), point.end());
      for (std::size_t j = 0; j < gradient.size(); ++j) {
        moved[j] = point[j] + kStep;
        const double ahead = at(moved);
        moved[j] = point[j] - kStep;
        gradient[j] = (ahead - at(moved)) / (2 * kStep);
        moved[j] = point[j];
      }
      return at(moved);
    }

    double value_of_watched(int index) override { return at(owner_.watched_[index]); }

   private:
    [[nodiscard]] double at(const Point& point) const { return owner_.value_(owner_.belief_, point); }

    const Pointwise& owner_;
  };

  Belief belief_;
  std::function<double(const Belief&, const Point&)> value_;
  std::vector<Point> watched_;
};

}  // namespace

std::unique_ptr<Acquisition> pointwise_acquisition(const BatchRequest& request,
                                                   std::function<double(const Belief&, const Point&)> value) {
  auto acquisition = std::make_unique<Pointwise>(request.belief, std::move(value));
  for (const Point& point : request.pending) acquisition->add_arm(point);
  return acquisition;
}

}  // namespace mtbo
