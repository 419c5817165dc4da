#pragma once

#include <functional>
#include <vector>

#include "engine/acquisition/acquisition.h"
#include "engine/model/belief.h"
#include "mtbo/option_reader.h"
#include "mtbo/random_stream.h"

namespace mtbo {

struct SearchOptions {
  /// Quasi-Monte Carlo draws of noisy EI.
  int draws = 32;
  /// Scored before each gradient search; half of them lie near the best arms.
  int raw_points = 512;
  /// Gradient searches for each arm, from the best raw points.
  int starts = 4;
  /// Of noisy EI, in each gradient search.
  int evaluations = 30;

  /// Throws InputError.
  void validate() const;
};

SearchOptions read_search_options(OptionReader& reader, SearchOptions defaults);

struct BatchRequest {
  /// Tested online or pending, in the unit cube.
  std::vector<Point> arms;
  int count = 1;
  /// Moves a point to the nearest one that can be tested, if not all can.
  std::function<Point(const Point&)> snap{};
  /// Searches among snapped and allowed points alone. Otherwise only the end of a search is snapped and
  /// checked.
  bool stays_snapped = false;
  std::function<bool(const Point&)> allows{};
  /// The least distance between two arms of the batch.
  double separation = 0;
  /// If not empty, the only points to choose from.
  std::vector<Point> pool{};
};

/// Chooses arms greedily, each by gradient searches from the best of the `raw` points. They differ from
/// each other and from `request.arms`; the batch is short only if no other point was found, as on a
/// small grid.
std::vector<Point> maximize_batch(Acquisition& acquisition, const std::vector<Point>& raw,
                                  const BatchRequest& request, const SearchOptions& options);

/// The same for noisy EI, with raw points that cover the cube and surround the best arms.
std::vector<Point> search_batch(const Belief& belief, const BatchRequest& request,
                                const SearchOptions& options, RandomStream random);

}  // namespace mtbo
