#include "experiments/study/merge.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/numerics/parallel.h"
#include "experiments/store/manifest_union.h"
#include "experiments/store/record.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// Shards may hold different seeds and methods of a study, but not different scenarios or clients.
void require_same_study(const Manifest& first, const Manifest& second, const std::string& names) {
  for (const auto& [one, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    for (const StoredCell& cell : one->cells) {
      const StoredCell* twin = other->find(cell.key());
      if (twin == nullptr)
        throw InputError(fmt::format("{} are different studies: only one has {}", names, one->title(cell)));
      for (const StoredMethod& method : cell.methods) {
        const StoredMethod* same = twin->find(method.label);
        if (same != nullptr && same->digest != method.digest) {
          throw InputError(
              fmt::format("{} differ in the files that the method '{}' names", names, method.label));
        }
      }
    }
  }
}

void copy_records(const Path& shard, const Manifest& manifest, const Path& folder) {
  for (const StoredCell& cell : manifest.cells) {
    for (const StoredMethod& method : cell.methods) {
      const std::vector<int> seeds = method.seeds();
      parallel_for(static_cast<int>(seeds.size()), [&](int i) {
        const std::optional<RunRecord> record = read_record(shard, cell, method, seeds[i]);
        if (!record) return;
        const std::optional<RunRecord> present = read_record(folder, cell, method, seeds[i]);
        if (!present || present->failure) write_record(record_path(folder, cell, method, seeds[i]), *record);
      });
    }
  }
}

}  // namespace

void require_result_folder_or_unused(const Path& folder) {
  if (!is_unused(folder) && !has_manifest(folder)) {
    throw InputError(folder.string() +
                     ": holds other files and no manifest.json; choose a new or empty folder");
  }
}

void merge_folders(const std::vector<Path>& shards, const Path& folder) {
  std::vector<Manifest> manifests;
  manifests.reserve(shards.size());
  for (const Path& shard : shards) manifests.push_back(read_manifest(shard));
  Manifest whole = manifests.at(0);
  const auto add = [&](const Manifest& manifest, const Path& from) {
    const Manifest both = unite(whole, manifest, shards[0].string(), from.string());
    require_same_study(whole, manifest, shards[0].string() + " and " + from.string());
    whole = both;
  };
  for (std::size_t i = 1; i < shards.size(); ++i) add(manifests[i], shards[i]);
  require_result_folder_or_unused(folder);
  make_folder(folder);
  const FolderLock lock(folder);
  if (has_manifest(folder)) add(read_manifest(folder), folder);
  write_manifest(folder, whole);
  for (std::size_t i = 0; i < shards.size(); ++i) copy_records(shards[i], manifests[i], folder);
}

}  // namespace mtbo
