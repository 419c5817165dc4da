#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/acquisition/proposer.h"

namespace mtbo {

/// An acquisition function values a test of one point, given the points already chosen for its batch. Higher
/// values are better. A search stops at a gain of about 0.002, so the value should be a logarithm, or be
/// scaled to the objective's spread.
class Acquisition {
 public:
  /// An evaluator has its own working memory, so each thread needs one.
  class Evaluator {
   public:
    virtual ~Evaluator() = default;
    /// Returns the value at a point, and writes the gradient unless `gradient` is empty.
    virtual double value(Values point, std::span<double> gradient) = 0;
    /// Returns the value at a watched point.
    virtual double value_of_watched(int index) = 0;
  };

  virtual ~Acquisition() = default;

  /// The evaluator sees later calls of add_arm, and must not outlive this object.
  [[nodiscard]] virtual std::unique_ptr<Evaluator> evaluator() const = 0;
  /// Names points that will be valued again after every arm. A search calls this once.
  virtual void watch(const std::vector<Point>& points) = 0;
  /// Adds a point to the batch.
  virtual void add_arm(const Point& point) = 0;
  /// Returns whether adding an arm can only lower the other points' values, apart from Monte Carlo error. A
  /// search then values a point again only if its earlier value is among the best.
  [[nodiscard]] virtual bool has_diminishing_returns() const { return false; }
};

/// Makes the acquisition function of one search. The request outlives it. `draws` is the number of Monte
/// Carlo draws, for a function that needs them.
using AcquisitionMaker = std::unique_ptr<Acquisition> (*)(const BatchRequest& request, int draws);

/// Turns a plain function of the belief at one point into an acquisition. Its gradient comes from central
/// differences. Each pending or chosen point enters the belief as if its result had been the predicted one.
std::unique_ptr<Acquisition> pointwise_acquisition(const BatchRequest& request,
                                                   std::function<double(const Belief&, const Point&)> value);

}  // namespace mtbo
