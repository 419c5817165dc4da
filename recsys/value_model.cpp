#include "recsys/value_model.h"

#include <cmath>
#include <numeric>

namespace mtbo::recsys {

ValueModel::ValueModel(std::span<const double> policy) : extended_(policy.size() > 10) {
  // Parameters are numbered from 1, as in docs/world.md, and are rescaled to run from -1 to 1.
  const auto u = [&](std::size_t number) {
    return number <= policy.size() ? static_cast<float>(2 * policy[number - 1] - 1) : 0.0F;
  };
  weights_ = {std::pow(6.0F, u(1)),          1,
              0.25F * std::pow(10.0F, u(2)), 0.25F * std::pow(10.0F, u(3)),
              0.8F * std::pow(6.0F, u(4)),   0.6F * std::pow(6.0F, u(5))};
  const float total = std::accumulate(weights_.begin(), weights_.end(), 0.0F);
  for (float& weight : weights_) weight /= total;
  video_ = 0.3F + 0.9F * u(6);
  video_threshold_ = 0.8F * std::pow(2.5F, u(7));
  link_ = 0.6F * u(8);
  freshness_ = 1 + 1.2F * u(9);
  tie_ = -0.2F + 0.6F * u(10);

  constexpr float kWeak = 0.3F;
  photo_ = kWeak * u(11);
  text_ = kWeak * u(12);
  affinity_ = kWeak * 0.5F * u(13);
  low_quality_ = kWeak * u(14);
  length_ = kWeak * 0.5F * u(15);
  comment_ = kWeak * u(16);
  comment_threshold_ = 1.2F * std::pow(2.0F, u(17));
  hide_ = kWeak * u(18);
  hide_threshold_ = 1.2F * std::pow(2.0F, u(19));
  viral_ = kWeak * u(20);
}

}  // namespace mtbo::recsys
