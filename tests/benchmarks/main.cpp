// Prints the measurements of one benchmark as a JSON object. run.py makes the table from them.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <functional>
#include <map>
#include <ranges>

#include "engine/numerics/parallel.h"
#include "tests/benchmarks/benchmarks.h"

namespace mtbo::testing {
namespace {

std::map<std::string, std::function<Measurements()>> benchmarks() {
  return {
      {"likelihood_120", [] { return measure_likelihood({.dimensions = 10, .online = 20, .offline = 100}); }},
      {"likelihood_300", [] { return measure_likelihood({.dimensions = 20, .online = 50, .offline = 250}); }},
      {"fit", measure_fit},
      {"propose", measure_proposal},
      {"observations_120", [] { return measure_model_size(120); }},
      {"observations_1200", [] { return measure_model_size(1200); }},
      {"look_ahead", measure_look_ahead},
      {"policy", measure_policy},
      {"truth", measure_truth},
      {"rho_coverage", [] { return measure_rho_coverage(100); }},
      {"users_4096", [] { return measure_world_size(4096); }},
      {"users_40960", [] { return measure_world_size(40960); }},
      {"world", measure_world},
      {"large_model", measure_large_model},
      {"hartmann6", [] { return measure_runs("hartmann6", 100); }},
      {"recommender", [] { return measure_runs("recommender", 20); }},
  };
}

void print_json(const Measurements& measurements) {
  std::vector<std::string> fields;
  for (const auto& [name, value] : measurements) {
    fields.push_back(
        fmt::format("\"{}\": {}", name, std::isfinite(value) ? fmt::format("{:.6g}", value) : "null"));
  }
  fmt::print("{{{}}}\n", fmt::join(fields, ", "));
}

}  // namespace
}  // namespace mtbo::testing

// One benchmark for each process, so that each has its own peak memory.
int main(int count, char** arguments) try {
  const auto known = mtbo::testing::benchmarks();
  if (count != 2 || !known.contains(arguments[1])) {
    fmt::print(stderr, "usage: mtbo_benchmarks NAME\nNAME is one of: {}\n",
               fmt::join(std::views::keys(known), ", "));
    return 2;
  }
  mtbo::with_threads(1, [&] { mtbo::testing::print_json(known.at(arguments[1])()); });
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
