#pragma once

/// These functions bring the manifests and tables of earlier format versions up to the present one.

#include "experiments/base/files.h"
#include "experiments/store/manifest.h"

namespace mtbo {

/// Fills in what the manifest's own version did not store. It leaves `format_version` as it is.
void migrate_manifest(Json& stored);

/// Up to version 2, the manifest of a scenario without a simulator lacks its best scores. This reads them
/// back from the folder's trace, if that is there.
void recover_best_scores(const Path& folder, Manifest& manifest);

/// Returns whether the manifest's version stored every fact of the cell's worlds. If it did not, a study that
/// adds to the folder surveys them again.
bool has_whole_survey(const Manifest& manifest, const StoredCell& cell);

/// Returns the header of a stored table, with the names that the present version gives its columns.
Texts migrate_columns(const std::string& table, Texts columns);

}  // namespace mtbo
