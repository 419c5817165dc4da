#pragma once

#include <stop_token>
#include <vector>

#include "experiments/bench/registry.h"
#include "mtbo/trace.h"

namespace mtbo {

struct RunInput {
  const Scenario& scenario;
  const Budget& budget;
  const Entrant& entrant;
  int seed;
  std::stop_token stop{};
};

struct RunLog {
  std::vector<Observation> observations{};
  /// The noiseless value of each observation, in its own source and batch.
  std::vector<double> true_values{};
  /// One point for each round that has ended. What needs the best known score or the prices is left out.
  std::vector<TracePoint> trace{};
};

/// One method against one scenario: the schedule, the budget and the scoring. Passes on whatever the method
/// throws, and throws if a stop is requested; `log` then shows how far the run came.
void run_schedule(const RunInput& input, RunLog& log);

}  // namespace mtbo
