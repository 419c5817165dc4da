#include "engine/model/admission.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "engine/numerics/minimize.h"
#include "engine/numerics/sampling.h"
#include "engine/numerics/statistics.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

double dot(Values first, Values second) {
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

Box bounds_of(const Problem& problem) {
  Box box;
  for (const Parameter& parameter : problem.parameters) {
    box.lower.push_back(parameter.lower);
    box.upper.push_back(parameter.nearest(parameter.upper));
  }
  return box;
}

// Moves `point` along the normal of one constraint just so far that, clamped to the box, it keeps to it.
// Gives the multiple of `normal` that was added.
double push_into(const ParameterConstraint& constraint, const Point& normal, const Box& box, Point& point) {
  const auto sum_at = [&](double push) {
    double sum = 0;
    for (std::size_t j = 0; j < point.size(); ++j)
      sum += constraint.weights[j] * std::clamp(point[j] + push * normal[j], box.lower[j], box.upper[j]);
    return sum;
  };
  const double gap = std::clamp(sum_at(0), constraint.at_least, constraint.at_most) - sum_at(0);
  const double slope = dot(constraint.weights, normal);
  if (gap == 0 || slope == 0) return 0;
  const double target = gap > 0 ? constraint.at_least : constraint.at_most;
  const auto falls_short = [&](double push) {
    return gap > 0 ? sum_at(push) < target : sum_at(push) > target;
  };
  double near = 0;
  double far = gap / slope;
  for (int doubling = 0; doubling < 60 && falls_short(far); ++doubling) near = std::exchange(far, 2 * far);
  for (int halving = 0; halving < 55; ++halving)
    (falls_short((near + far) / 2) ? near : far) = (near + far) / 2;
  for (std::size_t j = 0; j < point.size(); ++j) point[j] += far * normal[j];
  return far;
}

// Coordinate ascent on the dual of the projection (Hildreth 1957). None if it ends outside.
std::optional<Point> project(const Problem& problem, const Box& box, Point point) {
  const std::vector<ParameterConstraint>& constraints = problem.parameter_constraints;
  std::vector<double> pushes(constraints.size());
  Point normal(point.size());
  Point clamped(point.size());
  for (int sweep = 0; sweep < 500; ++sweep) {
    for (std::size_t k = 0; k < constraints.size(); ++k) {
      for (std::size_t j = 0; j < point.size(); ++j) {
        normal[j] = constraints[k].weights[j] * square(box.upper[j] - box.lower[j]);
        point[j] -= pushes[k] * normal[j];
      }
      pushes[k] = push_into(constraints[k], normal, box, point);
    }
    const Point before = clamped;
    for (std::size_t j = 0; j < point.size(); ++j)
      clamped[j] = std::clamp(point[j], box.lower[j], box.upper[j]);
    if (std::ranges::all_of(constraints,
                            [&](const ParameterConstraint& one) { return one.holds(clamped, 1e-10); }))
      return clamped;
    if (sweep > 50 && clamped == before) break;
  }
  return std::nullopt;
}

// Depth first: each discrete parameter tries the values around its projection, the nearest first.
std::optional<Point> settle(const Problem& problem, const Box& box, const Point& point, int& tries_left) {
  if (tries_left-- <= 0) return std::nullopt;
  std::optional<Point> projected = project(problem, box, point);
  if (!projected) return std::nullopt;
  for (int j = 0; j < problem.dimensions(); ++j) {
    const Parameter& parameter = problem.parameters[j];
    const double value = (*projected)[j];
    const double nearest = parameter.nearest(value);
    if (nearest == value) continue;
    // The next value on the other side.
    double other = nearest;
    for (double reach = value - nearest;
         other == nearest && std::abs(reach) < 2 * (parameter.upper - parameter.lower); reach *= 1.5)
      other = parameter.nearest(value + reach);
    for (const double chosen : {nearest, other}) {
      Box branch = box;
      (chosen > value ? branch.lower : branch.upper)[j] = chosen;
      if (branch.lower[j] > branch.upper[j]) continue;
      Point start = *projected;
      start[j] = chosen;
      if (chosen == nearest) {
        Box pinned = branch;
        pinned.lower[j] = pinned.upper[j] = chosen;
        if (auto found = settle(problem, pinned, start, tries_left)) return found;
      }
      if (auto found = settle(problem, branch, start, tries_left)) return found;
    }
    return std::nullopt;
  }
  return projected;
}

// Hit and run (Smith 1984), in the directions that keep every equality.
Point wander(const Problem& problem, const Box& box, Point point, RandomStream random) {
  const auto scaled = [&](Point vector) {
    for (std::size_t j = 0; j < vector.size(); ++j) vector[j] *= box.upper[j] - box.lower[j];
    return vector;
  };
  std::vector<Point> normals;
  const auto without_normals = [&](Point vector) {
    for (const Point& normal : normals) {
      const double share = dot(vector, normal) / dot(normal, normal);
      for (std::size_t j = 0; j < vector.size(); ++j) vector[j] -= share * normal[j];
    }
    return vector;
  };
  for (const ParameterConstraint& constraint : problem.parameter_constraints) {
    const Point whole = scaled(constraint.weights);
    const Point rest = without_normals(whole);
    if (constraint.at_least == constraint.at_most && dot(rest, rest) > 1e-20 * dot(whole, whole))
      normals.push_back(rest);
  }
  for (int step = 0; step < 20 + 20 * problem.dimensions(); ++step) {
    // Moving two parameters at a time mixes fastest in the corners of a mixture.
    Point direction(point.size());
    for (int moved = 0; moved < 2; ++moved)
      direction[random.below(problem.dimensions())] += moved == 0 ? 1 : -1;
    if (normals.size() != 1) direction[random.below(problem.dimensions())] += random.normal();
    direction = scaled(without_normals(direction));
    double least = -kInfinity;
    double most = kInfinity;
    const auto limit = [&](double value, double change, double lower, double upper) {
      if (change == 0) return;
      least = std::max(least, ((change > 0 ? lower : upper) - value) / change);
      most = std::min(most, ((change > 0 ? upper : lower) - value) / change);
    };
    for (std::size_t j = 0; j < point.size(); ++j) limit(point[j], direction[j], box.lower[j], box.upper[j]);
    for (const ParameterConstraint& constraint : problem.parameter_constraints) {
      if (constraint.at_least < constraint.at_most)
        limit(dot(constraint.weights, point), dot(constraint.weights, direction), constraint.at_least,
              constraint.at_most);
    }
    if (!(least < most && most - least < 1e6)) continue;
    const double length = std::lerp(least, most, random.uniform());
    for (std::size_t j = 0; j < point.size(); ++j) point[j] += length * direction[j];
  }
  return point;
}

}  // namespace

Point nearest_admitted(const Problem& problem, const Point& point) {
  int tries_left = 20 + 20 * problem.dimensions();
  Point arm = settle(problem, bounds_of(problem), point, tries_left).value_or(point);
  for (int j = 0; j < problem.dimensions(); ++j) arm[j] = problem.parameters[j].nearest(arm[j]);
  return arm;
}

std::vector<Point> space_filling_design(const Problem& problem, int count, RandomStream random) {
  const Problem box_only = box_of(problem);
  std::vector<Point> arms = sobol_points(count, problem.dimensions(), random);
  for (Point& arm : arms) arm = box_only.from_unit(arm);
  if (problem.parameter_constraints.empty()) return arms;

  const Box box = bounds_of(problem);
  constexpr int kCorners = 64;
  Point centre(problem.dimensions());
  for (const Point& unit : sobol_points(kCorners, problem.dimensions(), RandomStream(0))) {
    const std::optional<Point> corner = project(problem, box, box_only.from_unit(unit));
    if (!corner) throw InputError("no arm within the bounds keeps to the parameter_constraints");
    for (std::size_t j = 0; j < centre.size(); ++j) centre[j] += (*corner)[j] / kCorners;
  }
  for (int i = 0; i < count; ++i) {
    for (int attempt = 0; !problem.admits(arms[i]); ++attempt) {
      if (attempt == 50)
        throw InputError("no arm with the allowed values keeps to the parameter_constraints");
      // Other draws from the box come first, since they honour a log scale.
      RandomStream stream = random.child("again").child(i).child(attempt);
      Point unit(centre.size());
      for (double& share : unit) share = stream.uniform();
      arms[i] = attempt < 20 ? box_only.from_unit(unit)
                             : nearest_admitted(problem, wander(problem, box, centre, stream));
    }
  }
  return arms;
}

}  // namespace mtbo
