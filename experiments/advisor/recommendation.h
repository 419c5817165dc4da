#pragma once

#include "experiments/advisor/analysis.h"

namespace mtbo {

inline constexpr const char* kAdviceRule =
    "the highest predicted improvement times probability of feasibility, among arms tested online that are "
    "at least 90% likely to be feasible";

inline constexpr const char* kFrontRule =
    "not dominated by the predicted values of another arm tested online, among those that are at least 90% "
    "likely "
    "to be feasible";

/// Fills in the arms and the advice of an analysis whose metrics are modelled, and adds its warnings.
void recommend(const UserData& user, const Evidence& evidence, Analysis& analysis);

}  // namespace mtbo
