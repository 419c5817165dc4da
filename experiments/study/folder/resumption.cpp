#include "experiments/study/folder/resumption.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "experiments/base/text.h"
#include "experiments/store/manifest_file.h"
#include "experiments/store/manifest_union.h"
#include "experiments/study/folder/tables.h"
#include "experiments/study/loop_run.h"

namespace mtbo {
namespace {

std::optional<Manifest> readable_manifest(const Path& folder) {
  try {
    return has_manifest(folder) ? std::optional(read_manifest(folder)) : std::nullopt;
  } catch (const DamagedManifest&) {
    return std::nullopt;
  }
}

std::size_t count_of(const std::vector<SeedRange>& ranges) {
  std::size_t count = 0;
  for (const SeedRange& range : ranges) count += range.size();
  return count;
}

}  // namespace

Resumption::Resumption(Path folder, Manifest& planned, Session& session)
    : folder_(std::move(folder)), planned_(planned), session_(session) {
  require_result_folder_or_unused(folder_);
  std::optional<Manifest> stored = readable_manifest(folder_);
  if (!stored) {
    recover();
    return;
  }
  adopt_spelling(planned_, *stored);
  Manifest both = united_with(*stored);
  for (StoredCell& cell : planned_.cells) {
    StoredCell& known = *std::ranges::find(both.cells, cell.key(), &StoredCell::key);
    // Version 1 has no digest of a survey, and only the first world's problem.
    if (!known.survey_altered && stored->format_version > 1) cell.survey = known.survey;
    if (std::exchange(known.survey_altered, false))
      session_.warn(fmt::format(
          "{}: the best_score or another fact of the worlds of {} was altered, and is measured again",
          (folder_ / kManifestFile).string(), both.title(cell)));
    for (StoredMethod& method : cell.methods) method.digests = known.find(method.label)->digests;
  }
  require_sound_surveys(folder_, both);
  store_ = open_store(folder_, *stored);
  choose_probes(*stored);
}

Manifest Resumption::united_with(const Manifest& stored) const {
  return unite(stored, planned_, folder_.string(), "this run");
}

// One for each method that differs in its settings, and at least one in each cell, whose worlds may have
// changed.
void Resumption::choose_probes(const Manifest& stored) {
  std::set<std::string> covered;
  for (int c = 0; c < std::ssize(planned_.cells); ++c) {
    const StoredCell& cell = planned_.cells[c];
    const auto old_cell = std::ranges::find(stored.cells, cell.key(), &StoredCell::key);
    if (old_cell == stored.cells.end()) continue;
    bool worlds_in_doubt = std::ranges::any_of(old_cell->methods, [&](const StoredMethod& old) {
      return old.stamp.program != planned_.program.digest;
    });
    for (int m = 0; m < std::ssize(cell.methods); ++m) {
      const StoredMethod* old = old_cell->find(cell.methods[m].label);
      const auto change = old == nullptr ? std::nullopt : change_between(old->stamp, cell.methods[m].stamp);
      if (!change || old->name() == kLoopMethod) continue;
      const std::string identity =
          Json{old->label, cell.methods[m].settings.identity(), old->stamp.program, old->stamp.files}.dump();
      if (covered.contains(identity) && !worlds_in_doubt) continue;
      std::optional<RunRecord> record = find_finished_run(*store_, *old_cell, *old);
      if (!record || (record->partial && !store_->index().altered().empty())) continue;
      probes_.push_back({{c, m, *record->seed}, std::move(*record), *change});
      covered.insert(identity);
      worlds_in_doubt = false;
    }
    if (worlds_in_doubt && !old_cell->survey.effects.empty() && !old_cell->survey_altered)
      foreign_effects_[c] = old_cell->survey.effects;
  }
}

// Without a manifest, the runs are taken if they all belong to the plan and the present code repeats them.
void Resumption::recover() {
  Manifest found = planned_;
  store_ = open_store(folder_, found);
  const std::string doubt = fmt::format("{} is damaged or missing", (folder_ / kManifestFile).string());
  Texts strays = store_->stray_records(planned_);
  for (const std::string& name : store_->index().with_strays())
    strays.push_back((folder_ / (name + ".csv")).string());
  if (!strays.empty()) {
    throw InputError(
        fmt::format("{}, and {} holds runs that this config does not have. To recover the folder, run a "
                    "config with all of its scenarios and methods",
                    doubt, strays[0]));
  }
  for (int c = 0; c < std::ssize(found.cells); ++c) {
    const StoredCell& cell = found.cells[c];
    for (int m = 0; m < std::ssize(cell.methods); ++m) {
      Texts& digests = planned_.cells[c].methods[m].digests;
      std::set<std::string> probed;
      for (const int seed : seeds_in(store_->seeds_of(cell, cell.methods[m]))) {
        const RunAddress run{cell, cell.methods[m], seed};
        std::optional<RunRecord> record = store_->read_unchecked(run);
        if (record && record->seed && record->digest != digests.back())
          refuse_to_mix(found.title(cell, run.method),
                        doubt + ", and its runs come from other settings than this config's");
        if (!record) record = store_->index().read(run);
        if (!record || record->output.tables.empty() || record->seed.value_or(seed) != seed) continue;
        if (!probed.insert(record->digest).second) continue;
        if (!record->digest.empty() && record->digest != digests.back())
          digests.insert(digests.begin(), record->digest);
        probes_.push_back({{c, m, seed}, std::move(*record), doubt});
      }
    }
  }
}

bool Resumption::verify(Worlds& worlds) {
  for (const auto& [cell, effects] : foreign_effects_) {
    worlds.build(cell);
    if (measure_effects(worlds.of({cell, 0, 0})) != effects)
      refuse_to_mix("the scenario " + excerpt(planned_.title(planned_.cells[cell])),
                    "the program differs, and builds other worlds");
  }
  return check_probes(probes_, worlds, session_);
}

void Resumption::begin() {
  make_folder(folder_);
  const FolderLock lock(folder_);
  std::optional<Manifest> stored = readable_manifest(folder_);
  if (!stored && (has_manifest(folder_) || !probes_.empty())) {
    const Path path = folder_ / kManifestFile;
    if (has_manifest(folder_) && std::filesystem::file_size(path) > 0) keep_copy(path, "old");
    session_.warn(path.string() + ": was damaged or missing, and is written again from this config");
  }
  if (stored) adopt_spelling(planned_, *stored);
  Manifest both = stored ? united_with(*stored) : planned_;
  bool gave_up = false;
  for (StoredCell& cell : both.cells) {
    const auto wanted = std::ranges::find(planned_.cells, cell.key(), &StoredCell::key);
    for (StoredMethod& method : cell.methods) {
      const StoredMethod* own = wanted == planned_.cells.end() ? nullptr : wanted->find(method.label);
      if (own == nullptr) continue;
      const std::size_t before = count_of(method.seeds);
      method.seeds = united(store_->seeds_of(cell, method), own->seeds);
      gave_up |= count_of(method.seeds) < before;
    }
  }
  if (gave_up) {
    session_.warn(
        fmt::format("{}: seeds that another command planned, and has not run, no longer count as missing",
                    folder_.string()));
  }
  write_manifest(folder_, both);
  write_problems(folder_, both);
}

Results Resumption::finish() {
  const FolderLock lock(folder_);
  const std::optional<Manifest> stored = readable_manifest(folder_);
  return write_tables(folder_, stored ? united_with(*stored) : planned_, session_);
}

}  // namespace mtbo
