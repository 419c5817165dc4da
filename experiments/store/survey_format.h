#pragma once

#include "experiments/base/json.h"
#include "experiments/bench/survey.h"

namespace mtbo {

Json survey_as_json(const Survey& survey);
/// Throws InputError or Json::exception if the survey is damaged.
Survey survey_from_json(const Json& stored);

}  // namespace mtbo
