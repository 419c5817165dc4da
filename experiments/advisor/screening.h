#pragma once

#include <vector>

#include "engine/evidence/metric_evidence.h"
#include "experiments/data/user_data.h"
#include "mtbo/random_stream.h"

namespace mtbo {

inline constexpr const char* kSummaryNote =
    "the offline rows enter approximately, through inducing points, and the online rows exactly";

/// Returns the random stream from which all advice on a user's data starts.
inline RandomStream advice_stream(int seed) { return RandomStream(seed).child("own data"); }

/// Screens the named metrics for models. Each result that is not regular is added to `warnings`.
/// `evidence` must be that of `user`.
std::vector<MetricEvidence> screen_metrics(const UserData& user, const Evidence& evidence, const Texts& names,
                                           RandomStream random, Texts& warnings);

/// Throws InputError if a metric of the problem has no online result, or if the status quo has none where one
/// is needed. `metrics` must start with the problem's.
void require_online_results(const UserData& user, const std::vector<MetricEvidence>& metrics);

}  // namespace mtbo
