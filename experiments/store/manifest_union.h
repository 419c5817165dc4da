#pragma once

#include <string>

#include "experiments/store/manifest.h"

namespace mtbo {

/// Spells the swept values of `manifest` as `model` does.
void adopt_spelling(Manifest& manifest, const Manifest& model);

/// Returns a manifest with the runs of both, which must spell their swept values alike. The config, the
/// stamps and any surveys come from `newer`, so the caller must know that its code gives the older runs too.
/// Throws InputError, naming the difference, if the results must not be mixed.
Manifest unite(const Manifest& older, const Manifest& newer, const std::string& older_name,
               const std::string& newer_name);

/// Returns in words what has changed, or nothing if the code is the same.
std::optional<std::string> change_between(const Stamp& older, const Stamp& newer);
std::optional<std::string> change_between(const FileDigests& older, const FileDigests& newer);

[[noreturn]] void refuse_to_mix(const std::string& subject, const std::string& reason);

}  // namespace mtbo
