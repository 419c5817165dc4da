#pragma once

#include <functional>
#include <memory>

#include "engine/acquisition/look_ahead.h"
#include "engine/evidence/history.h"
#include "mtbo/method.h"

namespace mtbo {

struct Outlook {
  Belief belief;
  Recommendation recommendation;
};

/// The parts of one run's method that chooses sources by their worth for each unit of cost.
struct FidelityParts {
  std::function<Outlook(const History& history, RandomStream random)> refit;
  /// A few points of the cube that promise most, where there is no pool.
  std::function<std::vector<Point>(const History& history, const Belief& belief, RandomStream random)> search;
  std::function<Worth(const SiteBelief& belief, RandomStream random)> worth;
  /// Further points that are scored in each source.
  int points = 200;
  /// In online tests: the spending on simulators after which an untested favourite is tested. 0 is never.
  double confirm = 1;
  /// This many of the first online arms are simulated too, for at most the price of one test in all.
  int paired = 0;
};

std::unique_ptr<Method> make_multi_fidelity(const MethodContext& context, FidelityParts parts);

}  // namespace mtbo
