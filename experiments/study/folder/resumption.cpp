#include "experiments/study/folder/resumption.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "experiments/base/text.h"
#include "experiments/bench/external_method.h"
#include "experiments/store/manifest_file.h"
#include "experiments/store/manifest_union.h"
#include "experiments/store/migrations.h"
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

// A folder that does not record the scenario's code cannot vouch for it.
std::optional<std::string> change_of_scenario(const StoredCell& stored, const StoredCell& planned) {
  if (stored.files.empty() && !planned.files.empty()) return "the folder does not record the scenario's code";
  return change_between(stored.files, planned.files);
}

// The default of a new option need not be the earlier behaviour, so a repeated run has to show that it is.
std::optional<std::string> change_of_method(const StoredMethod& stored, const StoredMethod& planned) {
  if (auto change = change_between(stored.stamp, planned.stamp)) return change;
  for (const Setting& setting : planned.settings.entries) {
    if (stored.settings.find(setting.key) == nullptr) return "it has the new option " + excerpt(setting.key);
  }
  return std::nullopt;
}

// The Python package keeps the digest of the values that code reads under this name. A clock or a counter
// changes it, so it shows no edit.
constexpr std::string_view kValuesRead = "a value that your code reads";

bool is_edited(const FileDigests& stored, const FileDigests& planned) {
  return std::ranges::any_of(stored, [&](const auto& part) {
    const auto now = planned.find(part.first);
    return part.first != kValuesRead && now != planned.end() && now->second != part.second;
  });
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
    const auto old_cell = std::ranges::find(stored->cells, cell.key(), &StoredCell::key);
    if (old_cell != stored->cells.end() && !known.survey_altered && has_whole_survey(*stored, known) &&
        !change_of_scenario(*old_cell, cell))
      cell.survey = known.survey;
    if (std::exchange(known.survey_altered, false))
      session_.warn(fmt::format(
          "{}: the best_score or another fact of the worlds of {} was altered, and is measured again",
          (folder_ / kManifestFile).string(), both.title(cell)));
    for (StoredMethod& method : cell.methods) method.digests = known.find(method.label)->digests;
  }
  require_sound_surveys(folder_, both);
  store_ = open_store(folder_, *stored);
  std::set<std::string> covered;
  for (int c = 0; c < std::ssize(planned_.cells); ++c) {
    const auto old_cell = std::ranges::find(stored->cells, planned_.cells[c].key(), &StoredCell::key);
    if (old_cell != stored->cells.end()) choose_checks(c, *old_cell, covered);
  }
}

Manifest Resumption::united_with(const Manifest& stored) const {
  return unite(stored, planned_, folder_.string(), "this run");
}

// A method is probed once for each of its settings, which `covered` collects. A cell whose worlds may have
// changed gets at least one probe, and after a change to the scenario's code each of its methods gets one.
void Resumption::choose_checks(int cell, const StoredCell& stored, std::set<std::string>& covered) {
  const StoredCell& planned = planned_.cells[cell];
  const std::optional<std::string> scenario_change = change_of_scenario(stored, planned);
  const bool program_differs = std::ranges::any_of(
      stored.methods, [&](const StoredMethod& old) { return old.stamp.program != planned_.program.digest; });
  bool worlds_may_differ = program_differs;
  for (int m = 0; m < std::ssize(planned.methods); ++m) {
    const StoredMethod& method = planned.methods[m];
    const StoredMethod* old = stored.find(method.label);
    if (old == nullptr) continue;
    const auto change = scenario_change ? scenario_change : change_of_method(*old, method);
    // Not all that the user's code reads can be seen, so one of its runs is always repeated.
    const bool is_python =
        !method.runs_a_command() && (names_a_class(method.name()) || method.name() == kLoopMethod);
    if (!change && !is_python && !method.runs_a_command()) continue;
    const bool has_edit =
        is_edited(old->stamp.files, method.stamp.files) || is_edited(stored.files, planned.files);
    const std::string identity =
        Json{old->label, method.settings.identity(), old->stamp.program, old->stamp.files}.dump();
    if (covered.contains(identity) && !worlds_may_differ && !scenario_change) continue;
    std::optional<RunRecord> record = find_finished_run(*store_, stored, *old);
    if (!record || (record->partial && !store_->index().altered().empty())) continue;
    probes_.push_back({{cell, m, *record->seed},
                       std::move(*record),
                       change.value_or("something that its program reads has changed"),
                       is_python ? !has_edit : !change,
                       !change});
    covered.insert(identity);
    worlds_may_differ = false;
  }
  if ((scenario_change || program_differs) && !stored.survey_altered)
    survey_checks_.push_back({cell, stored.survey, scenario_change, worlds_may_differ});
}

// Without a manifest, the runs are accepted if they all belong to the plan and the present code repeats them.
void Resumption::recover() {
  Manifest found = planned_;
  store_ = open_store(folder_, found);
  const std::string reason = fmt::format("{} is damaged or missing", (folder_ / kManifestFile).string());
  Texts strays = store_->stray_records(planned_);
  for (const std::string& name : store_->index().with_strays())
    strays.push_back((folder_ / (name + ".csv")).string());
  if (!strays.empty()) {
    throw InputError(
        fmt::format("{}, and {} holds runs that this config does not have. To recover the folder, run a "
                    "config with all of its scenarios and methods",
                    reason, strays[0]));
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
                        reason + ", and its runs come from other settings than this config's");
        if (!record) record = store_->index().read(run);
        if (!record || record->output.tables.empty() || record->seed.value_or(seed) != seed) continue;
        if (!probed.insert(record->digest).second) continue;
        if (!record->digest.empty() && record->digest != digests.back())
          digests.insert(digests.begin(), record->digest);
        probes_.push_back({{c, m, seed}, std::move(*record), reason});
      }
    }
  }
}

void Resumption::verify_worlds(Worlds& worlds) {
  for (const auto& [cell, stored, change, checks_effects] : survey_checks_) {
    const std::string subject = "the scenario " + excerpt(planned_.title(planned_.cells[cell]));
    if (change) {
      if (const auto found = difference(stored, planned_.cells[cell].survey))
        refuse_to_mix(subject, *change + ", and " + *found);
      continue;
    }
    worlds.build(cell);
    const Scenario& world = worlds.of({cell, 0, 0});
    if (world.description().penalty_weights != stored.worlds[0].penalty_weights)
      refuse_to_mix(subject, "the program differs, and scores broken constraints otherwise");
    if (checks_effects && !stored.effects.empty() && measure_effects(world) != stored.effects)
      refuse_to_mix(subject, "the program differs, and builds other worlds");
  }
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
