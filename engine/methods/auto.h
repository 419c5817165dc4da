#pragma once

/// The parts of the method `auto`, which the advisor uses too.

#include "engine/acquisition/batch_search.h"
#include "engine/model/regression/stacked_model.h"
#include "engine/problem/space.h"

namespace mtbo {

struct NamedDataset {
  std::string metric;
  Dataset data;
};

/// Stacked models that are refitted as results come in.
class Stacker {
 public:
  /// A surrogate for each of the first `count` metrics. The simulators' results of all serve as features.
  std::vector<Surrogate> fit(const std::vector<NamedDataset>& metrics, int count, RandomStream random);

 private:
  std::vector<SimulatedMetric> simulated_;
};

struct PenalizedSearch {
  double penalty = 2;
  /// Nothing that the batch teaches can be followed up.
  bool is_last = false;
};

/// Points of the cube, by the expected best penalized score. Of `request` it takes all but `snap` and
/// `stays_snapped`, for which it has the space.
std::vector<Point> search_penalized(const Space& space, const Belief& belief, BatchRequest request,
                                    const PenalizedSearch& options, RandomStream random);

/// By source, with online first: the highest knowledge gradient of one result, for each unit of its cost. It
/// takes the `arms` and the `pool` of `request`.
std::vector<double> worth_of_sources(const Space& space, const Belief& belief, const BatchRequest& request,
                                     double penalty, RandomStream random);

}  // namespace mtbo
