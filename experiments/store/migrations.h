#pragma once

/// The steps that bring the manifest of an earlier format version up to the present one.

#include "experiments/base/files.h"
#include "experiments/store/manifest.h"

namespace mtbo {

/// Fills in what the manifest's own version did not store. It leaves `format_version` as it is.
void migrate_manifest(Json& stored);

/// Up to version 2, the manifest of a scenario without a simulator lacks its best scores. This reads them
/// back from the folder's trace, if that is there.
void recover_best_scores(const Path& folder, Manifest& manifest);

}  // namespace mtbo
