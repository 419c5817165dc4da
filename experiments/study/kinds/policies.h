#pragma once

#include <fmt/format.h>

#include "experiments/study/kind.h"
#include "scenarios/measure.h"

/// These functions serve the studies that look at a scenario without noise or models.
namespace mtbo {

inline std::vector<Point> policies_of(const RunInput& input, int count) {
  return survey_arms(input.scenario, count, RandomStream(input.seed).child("policies"));
}

inline std::string policy_name(std::size_t arm) { return fmt::format("0_{}", arm); }

inline Table first_seed(const Table& rows) {
  return rows.rows.empty() ? rows : rows.where("seed", rows.text("seed"));
}

}  // namespace mtbo
