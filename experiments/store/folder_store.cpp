#include "experiments/store/folder_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/base/text.h"
#include "experiments/store/manifest_file.h"

namespace mtbo {
namespace {

std::vector<Path> entries_in(const Path& folder) {
  std::error_code absent;
  return {std::filesystem::directory_iterator(folder, absent), {}};
}

// Returns the seed that a record's file is named for, or -1 for any other file.
int seed_named_by(const Path& file) {
  const double seed = parse_number(file.stem().string()).value_or(-1);
  return seed <= limits::kSeed && file.filename() == fmt::format("{:.0f}.json", seed) && seed >= 0
             ? static_cast<int>(seed)
             : -1;
}

bool holds_records(const Path& folder) {
  return std::ranges::any_of(entries_in(folder), [](const Path& file) {
    return seed_named_by(file) >= 0 && decode_record(read_file(file));
  });
}

}  // namespace

Path FolderStore::records_of(const StoredCell& cell, const StoredMethod& method) const {
  // Slugs are for people; the digest keeps apart the labels and sweep points that share one.
  const std::string identity = digest_of(Json{cell.key(), method.label}.dump());
  const std::string stem = slug(method.label.empty() ? cell.scenario : cell.scenario + "_" + method.label);
  return folder_ / "runs" / (stem + "_" + identity);
}

Path FolderStore::path_of(const RunAddress& run) const {
  return records_of(run.cell, run.method) / fmt::format("{}.json", run.seed);
}

std::optional<RunRecord> FolderStore::read_unchecked(const RunAddress& run) const {
  const Path path = path_of(run);
  return std::filesystem::exists(path) ? decode_record(read_file(path)) : std::nullopt;
}

bool FolderStore::has_twin(const RunAddress& run, const RunRecord& record) const {
  const std::scoped_lock lock(mutex_);
  const auto [times, added] = times_.try_emplace(records_of(run.cell, run.method));
  for (const int seed : added ? seeds_in(recorded_seeds(run.cell, run.method)) : std::vector<int>()) {
    const std::optional<RunRecord> other = read_unchecked({run.cell, run.method, seed});
    if (other && !other->seed && !std::isnan(other->wall_seconds)) times->second.insert(other->wall_seconds);
  }
  return times->second.count(record.wall_seconds) > 1;
}

std::string FolderStore::objection(const RunAddress& run, const RunRecord& record) const {
  if (std::ranges::count(run.method.digests, record.digest) == 0) return "comes from other settings";
  if (record.seed)
    return *record.seed == run.seed ? "" : fmt::format("is the record of seed {}", *record.seed);
  // A record of version 1 does not name its seed, but no two runs take the same nanoseconds.
  const double tabled = index_.wall_seconds(run);
  const bool foreign =
      std::isnan(tabled) ? has_twin(run, record) : tabled != record.wall_seconds && has_twin(run, record);
  return foreign ? "is a copy of another seed's record" : "";
}

std::optional<RunRecord> FolderStore::read(const RunAddress& run) const {
  const bool exists = std::filesystem::exists(path_of(run));
  std::optional<RunRecord> record = exists ? read_unchecked(run) : std::nullopt;
  const std::string fault = !exists ? "" : record ? objection(run, *record) : "is damaged";
  if (!fault.empty()) {
    const std::scoped_lock lock(mutex_);
    faults_.insert(fmt::format("{}: {}, and is not used", path_of(run).string(), fault));
    record.reset();
  }
  if (record && record->whole()) return record;
  std::optional<RunRecord> rows = index_.read(run);
  if (rows && (record || !fault.empty())) rows->partial = true;
  return rows && (!record || rows->rank() > record->rank()) ? rows : record;
}

bool FolderStore::write(const RunAddress& run, RunRecord record) {
  const Path path = path_of(run);
  if (const std::optional<RunRecord> present = read_unchecked(run)) {
    if (!objection(run, *present).empty()) {
      keep_copy(path, "misplaced");
    } else if (present->whole() || present->rank() > record.rank()) {
      return false;
    }
  }
  record.digest = run.method.digests.back();
  record.seed = run.seed;
  std::filesystem::create_directories(path.parent_path());
  if (!record.messages.empty()) {
    const Path logs = folder_ / "logs" / path.parent_path().filename();
    std::filesystem::create_directories(logs);
    write_file(logs / fmt::format("{}.stderr.txt", run.seed), record.messages);
  }
  write_file(path, encode_record(record));
  return true;
}

std::vector<SeedRange> FolderStore::recorded_seeds(const StoredCell& cell, const StoredMethod& method) const {
  std::vector<SeedRange> seeds;
  for (const Path& file : entries_in(records_of(cell, method))) {
    if (const int seed = seed_named_by(file); seed >= 0) seeds.push_back({seed, seed});
  }
  return united(seeds);
}

std::vector<SeedRange> FolderStore::seeds_of(const StoredCell& cell, const StoredMethod& method) const {
  return united(recorded_seeds(cell, method), index_.seeds_of(cell, method));
}

Texts FolderStore::stray_records(const Manifest& manifest) const {
  std::set<Path> known;
  for (const StoredCell& cell : manifest.cells) {
    for (const StoredMethod& method : cell.methods) known.insert(records_of(cell, method));
  }
  Texts strays;
  for (const Path& folder : entries_in(folder_ / "runs")) {
    if (!known.contains(folder) && holds_records(folder)) strays.push_back(folder.string());
  }
  std::ranges::sort(strays);
  return strays;
}

Texts FolderStore::faults() const {
  const std::scoped_lock lock(mutex_);
  return {faults_.begin(), faults_.end()};
}

void require_result_folder_or_unused(const Path& folder) {
  if (is_unused(folder) || has_manifest(folder) ||
      std::ranges::any_of(entries_in(folder / "runs"), holds_records))
    return;
  throw InputError(folder.string() +
                   ": holds other files and no manifest.json; choose a new or empty folder");
}

}  // namespace mtbo
