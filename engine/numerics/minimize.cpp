#include "engine/numerics/minimize.h"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>

#include "engine/numerics/statistics.h"

namespace mtbo {
namespace {

// NLopt does not promise to return its best point after a failure, so the search keeps it.
struct Search {
  const SmoothFunction& function;
  Minimum best;
  int evaluations_left;
  std::vector<double> gradient;
  nlopt_opt solver = nullptr;
  std::exception_ptr error = nullptr;
};

double evaluate(unsigned size, const double* point, double* gradient, void* data) {
  constexpr double kRejected = 1e10;
  Search& search = *static_cast<Search*>(data);
  --search.evaluations_left;
  double value = kInfinity;
  try {
    value = search.function({point, size}, search.gradient);
  } catch (...) {  // An exception must not unwind through C.
    search.error = std::current_exception();
    nlopt_force_stop(search.solver);
  }
  if (!std::isfinite(value)) {
    if (gradient != nullptr) std::fill_n(gradient, size, 0.0);
    return kRejected;
  }
  if (gradient != nullptr) std::ranges::copy(search.gradient, gradient);
  if (value < search.best.value) {
    search.best.value = value;
    search.best.point.assign(point, point + size);
  }
  return value;
}

nlopt_result run(nlopt_algorithm algorithm, Search& search, const Box& box, double tolerance) {
  std::vector<double> point = search.best.point;
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> solver(nlopt_create(algorithm, point.size()),
                                                                      nlopt_destroy);
  search.solver = solver.get();
  nlopt_set_min_objective(search.solver, evaluate, &search);
  nlopt_set_lower_bounds(search.solver, box.lower.data());
  nlopt_set_upper_bounds(search.solver, box.upper.data());
  nlopt_set_maxeval(search.solver, search.evaluations_left);
  nlopt_set_ftol_abs(search.solver, tolerance);
  nlopt_set_vector_storage(search.solver, 20);
  double value = 0;
  const nlopt_result status = nlopt_optimize(search.solver, point.data(), &value);
  if (search.error) std::rethrow_exception(search.error);
  return status;
}

}  // namespace

Minimum minimize(const SmoothFunction& function, std::vector<double> start, const Box& box,
                 const MinimizeOptions& options) {
  for (std::size_t j = 0; j < start.size(); ++j) start[j] = std::clamp(start[j], box.lower[j], box.upper[j]);
  Search search{function, {start, kInfinity}, options.max_evaluations, start};
  nlopt_result status = run(NLOPT_LD_LBFGS, search, box, options.value_tolerance);
  if (status < 0 && search.evaluations_left > 0)
    status = run(NLOPT_LD_SLSQP, search, box, options.value_tolerance);
  if (status == NLOPT_MAXEVAL_REACHED) search.best.ending = Ending::kOutOfEvaluations;
  if (status < 0) search.best.ending = Ending::kStalled;
  return search.best;
}

}  // namespace mtbo
