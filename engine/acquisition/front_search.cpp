#include "engine/acquisition/front_search.h"

#include <algorithm>
#include <set>

#include "engine/acquisition/batch_search.h"
#include "engine/acquisition/plausible_optima.h"
#include "engine/model/tabulated_draws.h"

namespace mtbo {
namespace {

// Each pass takes the best point of the one before as pending, and so turns to another gap in the front.
std::vector<Point> candidates_along_front(BatchRequest request) {
  const int kPasses = 4;
  const int kCandidatesOfPass = 64;
  const std::vector<Point> started = request.started();
  std::set<Point> seen(started.begin(), started.end());
  std::vector<Point> candidates;
  const int wanted = std::max(kCandidatesOfPass, request.count);
  for (int pass = 0; pass < kPasses; ++pass) {
    std::vector<Point> found = plausible_optima(request, kPasses * wanted, request.random.child(pass));
    std::erase_if(found, [&](const Point& point) { return seen.contains(point) || !request.is_open(point); });
    if (found.empty()) continue;
    found.resize(std::min<std::size_t>(wanted, found.size()));
    seen.insert(found.begin(), found.end());
    candidates.insert(candidates.end(), found.begin(), found.end());
    request.pending.push_back(found[0]);
  }
  return candidates;
}

}  // namespace

std::vector<Point> propose_along_front(BatchRequest request, AcquisitionMaker make_acquisition) {
  constexpr int kDrawsOfFront = 64;
  // In a batch that nothing follows, the objectives' sds are multiplied by this factor.
  const double kLastSdFactor = 0.3;
  const std::vector<Point> candidates = candidates_along_front(request);
  if (candidates.empty() || request.count == 0) return {};
  std::vector<Point> points = request.started();
  points.insert(points.end(), candidates.begin(), candidates.end());
  Belief& belief = request.belief;
  for (int c = 0; c < belief.size(); ++c) {
    Surrogate& surrogate = belief.criteria[c].surrogate;
    surrogate = with_tabulated_draws(surrogate, points,
                                     c >= belief.num_objectives ? 1
                                     : request.is_last          ? kLastSdFactor
                                                                : 1);
  }
  request.domain = request.domain.among(candidates);
  return maximize_batch(*make_acquisition(request, kDrawsOfFront), candidates, request, {.starts = 1});
}

}  // namespace mtbo
