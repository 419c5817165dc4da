#pragma once

#include <vector>

#include "experiments/base/files.h"

namespace mtbo {

/// Copies the records of the shards into `folder`, and joins their manifests. Throws InputError,
/// before anything is written, if they are of different studies.
void merge_folders(const std::vector<Path>& shards, const Path& folder);

/// Throws InputError if the folder holds files but no results, which writing there could overwrite.
void require_result_folder_or_unused(const Path& folder);

}  // namespace mtbo
