#pragma once

#include "experiments/base/session.h"
#include "experiments/store/folder_store.h"
#include "experiments/study/collection.h"

namespace mtbo {

/// Returns the runs of a folder. Adds to `manifest` the seeds that the folder holds though it does not plan
/// them.
std::shared_ptr<FolderStore> open_store(const Path& folder, Manifest& manifest);

/// Throws InputError if the facts of a cell's worlds were altered, since regrets depend on them.
void require_sound_surveys(const Path& folder, const Manifest& manifest);

/// Reads a folder, and warns of what is damaged in it. If its tables were mapped earlier, the runs that were
/// added since are left out.
Results read_folder(const Path& folder, Manifest manifest, Session& session,
                    const std::optional<MappedTables>& mapped = {});

/// Reads a folder, and writes the tables that are out of date. No row is lost: a table that holds something
/// which the runs do not is copied aside, or left. The caller holds the folder's lock.
Results write_tables(const Path& folder, Manifest manifest, Session& session);

}  // namespace mtbo
