#pragma once

#include <vector>

#include "engine/acquisition/acquisition_table.h"
#include "mtbo/option_reader.h"

namespace mtbo {

struct SearchOptions {
  AcquisitionMaker acquisition = kAcquisitions[0].make;
  /// Noisy EI averages over this many quasi-Monte Carlo draws.
  int draws = 32;
  /// This many points are valued to choose where the gradient searches start.
  int raw_points = 512;
  /// Each arm of a batch is the best end of this many gradient searches.
  int starts = 2;
  /// A gradient search evaluates the acquisition function at most this often.
  int evaluations = 30;
  /// In a run's last online batch, the objective's posterior sd is multiplied by this factor.
  double last_exploration = 1;
};

/// Reads every option but `last_exploration`.
SearchOptions read_search_options(OptionReader& reader);

/// Chooses points greedily, each by local searches from the best of the `raw` points. They differ from each
/// other and from the started points. The batch is short only if no other point was found, as on a small
/// grid.
std::vector<Point> maximize_batch(Acquisition& acquisition, const std::vector<Point>& raw,
                                  const BatchRequest& request, const SearchOptions& options);

/// Returns a proposer that maximizes the options' acquisition function. Its raw points cover the cube and
/// surround the best known arms.
Proposer gradient_proposer(const SearchOptions& options = {});

}  // namespace mtbo
