#include "engine/problem/hypervolume.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

using OpenBox = OpenRegion::Box;

// A box that is open with a lower probability is dropped, which keeps the boxes few.
constexpr double kLeastBoxWeight = 0.01;

bool reaches_into(Values outcome, const OpenBox& box) {
  for (std::size_t k = 0; k < outcome.size(); ++k) {
    if (!(outcome[k] > box.lower[k])) return false;
  }
  return true;
}

// Two boxes join if they touch along one objective, and agree in all others.
bool join(OpenBox& box, const OpenBox& other) {
  int differing = -1;
  for (int k = 0; k < kMostObjectives; ++k) {
    if (box.lower[k] == other.lower[k] && box.upper[k] == other.upper[k]) continue;
    if (differing >= 0 || (box.upper[k] != other.lower[k] && box.lower[k] != other.upper[k])) return false;
    differing = k;
  }
  if (differing < 0 || box.weight != other.weight) return false;
  box.lower[differing] = std::min(box.lower[differing], other.lower[differing]);
  box.upper[differing] = std::max(box.upper[differing], other.upper[differing]);
  return true;
}

}  // namespace

OpenRegion::OpenRegion(int num_objectives) : boxes_(1) {
  std::fill_n(boxes_[0].upper.begin(), num_objectives, kInfinity);
}

double OpenRegion::gain(Values outcome) const {
  double sum = 0;
  for (const Box& box : boxes_) {
    if (!reaches_into(outcome, box)) continue;
    double volume = box.weight;
    for (std::size_t k = 0; k < outcome.size(); ++k)
      volume *= std::min(outcome[k], box.upper[k]) - box.lower[k];
    sum += volume;
  }
  return sum;
}

double OpenRegion::lead(Values outcome) const {
  if (const double volume = gain(outcome); volume > 0) return volume;
  double nearest = kInfinity;
  for (const Box& box : boxes_) {
    double distance = 0;
    for (std::size_t k = 0; k < outcome.size(); ++k) distance += std::max(0.0, box.lower[k] - outcome[k]);
    nearest = std::min(nearest, distance);
  }
  return -nearest;
}

void OpenRegion::cover(Values outcome, double probability) {
  const double volume = probability * gain(outcome);
  if (!(volume > 0)) return;
  covered_ += volume;
  std::vector<Box> pieces;
  const auto keep = [&](Box piece) {
    std::erase_if(pieces, [&](const Box& other) { return join(piece, other); });
    pieces.push_back(piece);
  };
  std::erase_if(boxes_, [&](Box box) {
    if (!reaches_into(outcome, box)) return false;
    for (std::size_t k = 0; k < outcome.size(); ++k) {
      if (outcome[k] >= box.upper[k]) continue;
      Box beyond = box;
      beyond.lower[k] = box.upper[k] = outcome[k];
      keep(beyond);
    }
    box.weight *= 1 - probability;
    if (box.weight >= kLeastBoxWeight) pieces.push_back(box);
    return true;
  });
  boxes_.insert(boxes_.end(), pieces.begin(), pieces.end());
}

double hypervolume(const std::vector<Point>& outcomes) {
  if (outcomes.empty()) return 0;
  OpenRegion region(static_cast<int>(outcomes[0].size()));
  for (const int index : undominated(outcomes)) region.cover(outcomes[index]);
  return region.covered();
}

bool dominates(Values first, Values second) {
  return std::ranges::equal(first, second, std::greater_equal()) && !std::ranges::equal(first, second);
}

std::vector<int> undominated(const std::vector<Point>& outcomes) {
  std::vector<int> order(outcomes.size());
  std::iota(order.begin(), order.end(), 0);
  // In this order, an outcome can only be dominated by an earlier one.
  std::ranges::stable_sort(order, std::greater(), [&](int i) -> const Point& { return outcomes[i]; });
  std::vector<int> front;
  for (const int i : order) {
    // The latest member is the likeliest to dominate.
    const auto is_beaten_by = [&](int j) { return dominates(outcomes[j], outcomes[i]); };
    if (std::ranges::none_of(front.rbegin(), front.rend(), is_beaten_by)) front.push_back(i);
  }
  std::ranges::reverse(front);
  return front;
}

std::vector<int> choose_shortlist(const std::vector<Point>& outcomes, int size, Values probabilities,
                                  std::vector<int> start) {
  constexpr int kMostPasses = 12;
  std::vector<int> chosen = std::move(start);
  if (outcomes.empty()) return chosen;
  const auto probability = [&](int i) { return probabilities.empty() ? 1 : probabilities[i]; };
  const auto best_addition = [&]() {
    OpenRegion region(static_cast<int>(outcomes[0].size()));
    for (const int i : chosen) region.cover(outcomes[i], probability(i));
    std::optional<int> best;
    double highest = 0;
    for (int i = 0; i < std::ssize(outcomes); ++i) {
      const double gain = probability(i) * region.gain(outcomes[i]);
      if (gain <= highest || std::ranges::count(chosen, i) > 0) continue;
      best = i;
      highest = gain;
    }
    return best;
  };
  // Each member in turn gives up its place, until a whole pass has changed nothing.
  for (int step = 0, unchanged = 0; step < kMostPasses * size && unchanged <= std::ssize(chosen); ++step) {
    std::optional<int> removed;
    if (std::ssize(chosen) == size || (unchanged > 0 && !chosen.empty())) {
      removed = chosen.front();
      chosen.erase(chosen.begin());
    }
    const std::optional<int> added = best_addition();
    if (added) chosen.push_back(*added);
    unchanged = added == removed ? unchanged + 1 : 0;
  }
  std::ranges::sort(chosen, {}, [&](int i) { return std::pair(outcomes[i][0], i); });
  return chosen;
}

Point simplex_weights(Point uniforms) {
  for (double& value : uniforms) value = -std::log(std::clamp(value, 1e-6, 1 - 1e-6));
  const double total = std::accumulate(uniforms.begin(), uniforms.end(), 0.0);
  for (double& value : uniforms) value /= total;
  return uniforms;
}

std::vector<int> best_in_all_directions(const std::vector<Point>& outcomes, int count) {
  constexpr int kDirections = 32;
  count = std::min(count, static_cast<int>(outcomes.size()));
  if (count == 0) return {};
  // Directions are spread over the box between the origin and the best value of each objective.
  Point ideal(outcomes[0].size(), 0);
  for (const Point& outcome : outcomes) {
    if (std::ranges::min(outcome) > 0)
      std::ranges::transform(ideal, outcome, ideal.begin(), std::ranges::max);
  }
  std::ranges::replace(ideal, 0.0, 1.0);
  std::vector<std::vector<int>> rankings;
  for (const Point& uniforms :
       sobol_points(std::min(count, kDirections), static_cast<int>(outcomes[0].size()),
                    RandomStream(0).child("directions"))) {
    const Point direction = simplex_weights(uniforms);
    // An outcome is ranked by how far it reaches along the direction, or else by its worst shortfall.
    std::vector<double> reaches(outcomes.size(), kInfinity);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      for (std::size_t k = 0; k < direction.size(); ++k)
        reaches[i] =
            std::min(reaches[i], outcomes[i][k] / (outcomes[i][k] > 0 ? direction[k] * ideal[k] : 1));
    }
    std::vector<int>& ranking = rankings.emplace_back(outcomes.size());
    std::iota(ranking.begin(), ranking.end(), 0);
    std::ranges::stable_sort(ranking, {}, [&](int i) { return reaches[i]; });
  }
  std::vector<int> chosen(count);
  std::vector<bool> is_taken(outcomes.size());
  for (std::size_t place = 0; place < chosen.size(); ++place) {
    std::vector<int>& ranking = rankings[place % rankings.size()];
    while (is_taken[ranking.back()]) ranking.pop_back();
    chosen[place] = ranking.back();
    is_taken[ranking.back()] = true;
  }
  return chosen;
}

}  // namespace mtbo
