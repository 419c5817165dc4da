#pragma once

#include <string>

#include "experiments/store/manifest.h"

namespace mtbo {

/// Spells the swept values of `manifest` as `model` does.
void adopt_spelling(Manifest& manifest, const Manifest& model);

/// The runs of both, which spell alike. Surveys are those of `newer`, where it has made them; so are the
/// config and the stamps, so the caller must know that its code gives the older runs too. Throws InputError,
/// naming the difference, if their results must not be mixed.
Manifest unite(const Manifest& older, const Manifest& newer, const std::string& older_name,
               const std::string& newer_name);

/// What has changed, in words; none if the same code made both.
std::optional<std::string> change_between(const Stamp& older, const Stamp& newer);
std::optional<std::string> change_between(const FileDigests& older, const FileDigests& newer);

[[noreturn]] void refuse_to_mix(const std::string& subject, const std::string& reason);

}  // namespace mtbo
