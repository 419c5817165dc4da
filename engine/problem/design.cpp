#include "engine/problem/design.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "engine/numerics/linear_program.h"
#include "engine/numerics/sampling.h"
#include "engine/numerics/statistics.h"
#include "engine/problem/admission.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

constexpr const char* kNoArm = "no arm with the allowed values keeps to the parameter_constraints";

double dot(Values first, Values second) {
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

// The region that the constraints leave when every parameter is taken as continuous. Its coordinates are
// shares of each parameter's range, on a linear scale.
class Polytope {
 public:
  explicit Polytope(const Problem& problem) : parameters_(problem.parameters) {
    LinearProgram program;
    std::vector<Face> faces;
    for (std::size_t j = 0; j < parameters_.size(); ++j) {
      ranges_.push_back(parameters_[j].nearest(parameters_[j].upper) - parameters_[j].lower);
      program.variables.emplace_back();
      for (const double side : {1, -1})
        faces.emplace_back(Face{Point(parameters_.size()), std::min(side, 0.0)}).inward[j] = side;
    }
    const Point origin = arm_at(Point(ranges_.size()));
    for (const ParameterConstraint& constraint : problem.parameter_constraints) {
      const double offset = dot(constraint.weights, origin);
      LinearRow row{ranges_, constraint.at_least - offset, constraint.at_most - offset};
      std::ranges::transform(ranges_, constraint.weights, row.weights.begin(), std::multiplies());
      Point outward = row.weights;
      for (double& weight : outward) weight = -weight;
      if (std::isfinite(row.lower)) faces.push_back({row.weights, row.lower});
      if (std::isfinite(row.upper)) faces.push_back({outward, -row.upper});
      rows_.push_back(row.weights);
      program.rows.push_back(row);
    }
    for (const Face& face : faces) add_face(face, program);
  }

  /// Draws an arm by hit and run (Smith 1984), with a density that is flat on each parameter's own scale.
  [[nodiscard]] Point draw(RandomStream random) const {
    Point point(ranges_.size());
    for (const Point& vertex : vertices_) {
      for (std::size_t j = 0; j < point.size(); ++j)
        point[j] += vertex[j] / static_cast<double>(vertices_.size());
    }
    constexpr std::size_t kStepsPerParameter = 30;
    for (std::size_t step = 0; step < kStepsPerParameter * (point.size() + 1); ++step)
      move(point, draw_direction(random), random);
    return arm_at(point);
  }

 private:
  // A face holds where inward . point >= level.
  struct Face {
    Point inward;
    double level;
  };

  struct SparseFace {
    std::vector<std::pair<std::size_t, double>> inward;
    double level;
  };

  // Finds a vertex that lies off the face. If there is none, the face is an equality, stated or not.
  void add_face(const Face& face, LinearProgram program) {
    const double length = std::sqrt(dot(face.inward, face.inward));
    const auto lies_off = [&](const Point& vertex) {
      return dot(face.inward, vertex) - face.level > 1e-10 * length;
    };
    if (length == 0) return;
    if (std::ranges::none_of(vertices_, lies_off)) {
      for (std::size_t j = 0; j < ranges_.size(); ++j) program.variables[j].cost = -face.inward[j] / length;
      const std::optional<Point> vertex = solve_linear_program(program);
      if (!vertex) throw InputError(kNoArm);
      vertices_.push_back(*vertex);
    }
    if (std::ranges::any_of(vertices_, lies_off)) {
      SparseFace& sparse = faces_.emplace_back(SparseFace{{}, face.level});
      for (std::size_t j = 0; j < ranges_.size(); ++j) {
        if (face.inward[j] != 0) sparse.inward.emplace_back(j, face.inward[j]);
      }
    } else if (const Point rest = along_equalities(face.inward); dot(rest, rest) > square(1e-10 * length)) {
      normals_.push_back(rest);
    }
  }

  [[nodiscard]] Point arm_at(Point point) const {
    for (std::size_t j = 0; j < point.size(); ++j)
      point[j] = parameters_[j].lower + ranges_[j] * std::clamp(point[j], 0.0, 1.0);
    return point;
  }

  [[nodiscard]] Point along_equalities(Point direction) const {
    for (const Point& normal : normals_) {
      const double share = dot(direction, normal) / dot(normal, normal);
      for (std::size_t j = 0; j < direction.size(); ++j) direction[j] -= share * normal[j];
    }
    return direction;
  }

  // Draws one of three kinds of direction. An axis suits log scales, an exchange between two parameters suits
  // mixtures, and the line between two vertices suits ordered parameters.
  [[nodiscard]] Point draw_direction(RandomStream& random) const {
    const auto any_of = [&](const std::vector<Point>& points) -> const Point& {
      return points[random.below(static_cast<int>(points.size()))];
    };
    Point direction(ranges_.size());
    const int kind = random.below(3);
    const int first = random.below(static_cast<int>(direction.size()));
    const int second = random.below(static_cast<int>(direction.size()));
    if (kind == 0) {
      direction[first] = 1;
    } else if (kind == 1) {
      const Point& row = any_of(rows_);
      direction[first] += row[second];
      direction[second] -= row[first];
    } else {
      const Point& from = any_of(vertices_);
      std::ranges::transform(any_of(vertices_), from, direction.begin(), std::minus());
    }
    const double size = std::sqrt(dot(direction, direction));
    direction = along_equalities(direction);
    for (double& part : direction) part = std::abs(part) > 1e-12 * size ? part / size : 0;
    return direction;
  }

  // Takes a random step along a direction. One of the moving parameters is drawn on its own scale, and a
  // Metropolis test corrects the density for the others that have a log scale.
  void move(Point& point, const Point& direction, RandomStream& random) const {
    double least = -kInfinity;
    double most = kInfinity;
    for (const SparseFace& face : faces_) {
      double rate = 0;
      double gap = face.level;
      for (const auto& [j, weight] : face.inward) {
        rate += weight * direction[j];
        gap -= weight * point[j];
      }
      const double reach = gap / rate;
      if (rate > 0) least = std::max(least, reach);
      if (rate < 0) most = std::min(most, reach);
    }
    if (!(least < most && std::isfinite(most - least))) return;
    const auto value_at = [&](std::size_t j, double length) {
      return parameters_[j].lower + ranges_[j] * std::max(0.0, point[j] + length * direction[j]);
    };
    std::vector<std::size_t> logarithmic;
    for (std::size_t j = 0; j < point.size(); ++j) {
      if (parameters_[j].log_scale && direction[j] != 0) logarithmic.push_back(j);
    }
    const double share = random.uniform();
    double length = std::lerp(least, most, share);
    if (!logarithmic.empty()) {
      const std::size_t pivot = logarithmic[random.below(static_cast<int>(logarithmic.size()))];
      const double value =
          value_at(pivot, least) * std::pow(value_at(pivot, most) / value_at(pivot, least), share);
      length = std::clamp((value - value_at(pivot, 0)) / (ranges_[pivot] * direction[pivot]), least, most);
      double acceptance = 1;
      for (const std::size_t j : logarithmic)
        acceptance *= j == pivot ? 1 : value_at(j, 0) / value_at(j, length);
      if (random.uniform() > acceptance) return;
    }
    for (std::size_t j = 0; j < point.size(); ++j) point[j] += length * direction[j];
  }

  std::vector<Parameter> parameters_;
  Point ranges_;
  std::vector<Point> rows_;
  std::vector<Point> vertices_;
  std::vector<SparseFace> faces_;
  /// These span the directions that the equalities forbid, and are orthogonal to each other.
  std::vector<Point> normals_;
};

// Draws from the box are exact, so they come first. The polytope is built only if they keep failing.
void redraw_inadmissible(const LinkedParameters& group, std::vector<Point>& arms, RandomStream random) {
  constexpr int kDrawsFromBox = 20;
  constexpr int kDraws = 30;
  const Problem box = box_of(group.problem);
  std::optional<Polytope> polytope;
  for (int i = 0; i < std::ssize(arms); ++i) {
    Point part = group.part_of(arms[i]);
    for (int attempt = 0; !group.problem.admits(part); ++attempt) {
      if (attempt == kDraws) throw InputError(kNoArm);
      RandomStream stream = random.child(i).child(attempt);
      if (attempt < kDrawsFromBox) {
        for (double& share : part) share = stream.uniform();
        part = box.from_unit(part);
        continue;
      }
      if (!polytope) polytope.emplace(group.problem);
      const std::optional<Point> found = nearest_admitted(group.problem, polytope->draw(stream));
      if (!found) throw InputError(kNoArm);
      part = *found;
    }
    group.put(part, arms[i]);
  }
}

}  // namespace

std::vector<Point> space_filling_design(const Problem& problem, int count, RandomStream random,
                                        bool is_scrambled) {
  const Problem box = box_of(problem);
  std::vector<Point> arms = is_scrambled ? sobol_points(count, problem.dimensions(), random)
                                         : plain_sobol_points(count, problem.dimensions());
  for (Point& arm : arms) arm = box.from_unit(arm);
  for (const LinkedParameters& group : linked_parameters(problem))
    redraw_inadmissible(group, arms, random.child("again").child(group.places[0]));
  return arms;
}

}  // namespace mtbo
