#pragma once

#include "experiments/base/json.h"
#include "experiments/base/settings.h"

namespace mtbo {

Json settings_as_json(const Settings& settings);
/// `defaults` names the keys that were at their defaults. Throws Json::exception.
Settings settings_from_json(const Json& values, const Texts& defaults);
Texts keys_at_default(const Settings& settings);

}  // namespace mtbo
