#pragma once

#include <string>
#include <vector>

#include "mtbo/problem.h"
#include "tests/support/waves.h"

// Each runs on the calling thread alone. Times are CPU time, which other processes disturb least.
namespace mtbo::testing {

using Measurements = std::vector<NamedValue>;

/// One log posterior with its gradient, and the time that its flops would take Eigen's product.
Measurements measure_likelihood(const Waves& shape);
/// The default fit from no earlier one, and how far it ends below a fit with twenty restarts.
Measurements measure_fit();
/// Thirty candidates, and their share of the joint noisy EI of a search with ten times the effort.
Measurements measure_proposal();
/// The time and memory of the likelihood and of a search, at any number of observations.
Measurements measure_model_size(int observations);
/// One GP of the rows on standard input, each of six coordinates and a value, and its error on the last
/// 1,000.
Measurements measure_large_model();

/// One policy in the online world, alone and in a batch, and by the plain formulas.
Measurements measure_policy();
/// Building a recommender, with its correlation and its best score.
Measurements measure_world();
/// Of 10,000 policies.
Measurements measure_truth();
/// The time and memory of a world, at any number of users.
Measurements measure_world_size(int users);

/// On the recommender: how often the last interval of `adaptive` for rho holds the true correlation over the
/// box, over the tested arms, over those that it chose, and between neighbours.
Measurements measure_rho_coverage(int runs);
/// The data of a fixed model, and both look-ahead criteria at 200 points in each source, for
/// look_ahead_peer.py.
Measurements measure_look_ahead();
/// Whole runs of `mtbo` with the scenario's default budget, on seeds from 0.
Measurements measure_runs(const std::string& scenario_name, int seeds);

}  // namespace mtbo::testing
