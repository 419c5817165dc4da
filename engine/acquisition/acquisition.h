#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/numerics/statistics.h"
#include "mtbo/problem.h"

namespace mtbo {

/// The worth of testing a point of the unit cube, given the points already chosen for its batch.
/// It is all that the search of a batch sees.
class Acquisition {
 public:
  /// With its own working memory, so each thread needs one. Higher values are better. Searches stop
  /// at a small absolute gain, so a logarithm suits them.
  class Evaluator {
   public:
    virtual ~Evaluator() = default;

    /// Also writes the gradient, unless that is empty.
    virtual double value(Values point, std::span<double> gradient) = 0;
    /// May give minus infinity for a value below `floor`.
    virtual double value_of_watched(int index, double floor) = 0;
  };

  virtual ~Acquisition() = default;

  /// It sees later calls of add_arm, and must not outlive this object.
  [[nodiscard]] virtual std::unique_ptr<Evaluator> evaluator() const = 0;
  /// Names points that will be valued after every arm. Call it once.
  virtual void watch(const std::vector<Point>& points) = 0;
  /// Takes a point as chosen.
  virtual void add_arm(const Point& point) = 0;
};

}  // namespace mtbo
