#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/numerics/statistics.h"
#include "mtbo/problem.h"

namespace mtbo {

/// Draws come in multiples of this, so that their number is the same on every processor.
inline constexpr int kDrawBlock = 8;

constexpr int in_whole_blocks(int draws) { return (draws + kDrawBlock - 1) / kDrawBlock * kDrawBlock; }

/// A posterior conditioned, without noise, on each of many joint draws of its online values at a
/// growing list of arms. The conditional variance is the same in every draw.
class ConditionedDraws {
 public:
  /// Holds the conditional distribution at one point. Each thread needs its own.
  struct Conditional {
    virtual ~Conditional() = default;

    /// There is one conditional mean for each draw.
    std::vector<double> means;
    double sd = 0;
    /// Before add_gradient, set these to the derivatives of your function with respect to `means` and `sd`.
    std::vector<double> by_means;
    double by_sd = 0;
  };

  virtual ~ConditionedDraws() = default;

  [[nodiscard]] virtual std::unique_ptr<Conditional> make_conditional() const = 0;
  virtual void evaluate(Values point, Conditional& conditional) const = 0;
  /// Adds the gradient of the caller's function with respect to `point`. The last evaluation into the second
  /// argument must have been at that point.
  virtual void add_gradient(Values point, Conditional& conditional, std::span<double> gradient) const = 0;

  /// Draws the value at `point` from one standard normal for each draw, conditions on it and returns it.
  virtual std::vector<double> add_arm(const Point& point, Values normals) = 0;

  /// Registers points to be evaluated after every added arm, which can make that cheaper. Call it once.
  virtual void watch(const std::vector<Point>& points) = 0;
  virtual void evaluate_watched(int index, Conditional& conditional) const = 0;
};

}  // namespace mtbo
