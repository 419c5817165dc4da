#pragma once

#include <string>

#include "experiments/store/manifest.h"

namespace mtbo {

/// The runs of both, with the config of `newer` and the digests and surveys of `older`. Throws
/// InputError, naming the difference, if their results must not be mixed.
Manifest unite(const Manifest& older, const Manifest& newer, const std::string& older_name,
               const std::string& newer_name);

}  // namespace mtbo
