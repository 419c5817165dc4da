#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/numerics/parallel.h"
#include "experiments/base/text.h"
#include "experiments/bench/external_method.h"
#include "experiments/store/manifest_file.h"
#include "experiments/store/manifest_union.h"
#include "experiments/study/folder/probes.h"
#include "experiments/study/folder/tables.h"
#include "mtbo/run.h"

namespace mtbo {
namespace {

struct Shard {
  std::string name;
  Manifest manifest;
  std::shared_ptr<const RunStore> store;
};

// A part is one method of one shard.
struct Part {
  const Shard& shard;
  const StoredCell& cell;
  const StoredMethod& method;
};

// Shards may hold different seeds and methods of a study, but not different scenarios.
void require_same_cells(const Shard& first, const Shard& second) {
  for (const auto& [one, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    for (const StoredCell& cell : one->manifest.cells) {
      if (other->manifest.find(cell) != nullptr) continue;
      throw InputError(fmt::format("{} and {} are different studies: only one has {}", first.name,
                                   second.name, one->manifest.title(cell)));
    }
  }
}

// Returns nothing if the two parts share no finished run.
std::optional<bool> agree_on_a_run(const Part& first, const Part& second) {
  for (const int seed : seeds_in(first.method.seeds)) {
    const std::optional<RunRecord> one = first.shard.store->read({first.cell, first.method, seed});
    if (!one || one->output.tables.empty()) continue;
    const std::optional<RunRecord> other = second.shard.store->read({second.cell, second.method, seed});
    if (other && !other->output.tables.empty()) return same_results(*one, *other);
  }
  return std::nullopt;
}

void require_same_code(const Part& first, const Part& second, const Extensions& extensions,
                       Session& session) {
  const std::optional<std::string> change = change_between(first.method.stamp, second.method.stamp);
  if (!change) return;
  const std::string subject = first.shard.manifest.title(first.cell, first.method);
  const std::string reason =
      fmt::format("{} between {} and {}", *change, first.shard.name, second.shard.name);
  if (const std::optional<bool> agree = agree_on_a_run(first, second)) {
    if (!*agree) refuse_to_mix(subject, reason + ", and they have other results for one seed");
    return;
  }
  std::vector<Probe> probes;
  for (const Part* part : {&first, &second}) {
    std::optional<RunRecord> record = find_finished_run(*part->shard.store, part->cell, part->method);
    if (!record) return;
    probes.push_back({{0, 0, *record->seed}, std::move(*record), reason});
  }
  // A folder may come from anyone, so a command in its manifest is never started.
  if (!first.method.stamp.files.empty() || first.method.runs_a_command() ||
      names_a_class(first.method.name())) {
    throw InputError(
        fmt::format("{}: {}. Repeat `mtbo run` into each of them, which checks one run, and merge again",
                    subject, reason));
  }
  const Plan plan = plan_of(first.cell, first.method, extensions);
  Worlds worlds(plan);
  if (!check_probes(probes, worlds, session)) throw InputError("the merge was stopped");
}

// Only a user's code is held to its best scores, since a release may search a built-in world better.
bool are_same_worlds(const StoredCell& first, const StoredCell& second) {
  return first.files == second.files ? have_same_effects(first.survey, second.survey)
                                     : !difference(first.survey, second.survey);
}

void require_same_results(const std::vector<Shard>& shards, const Manifest& whole,
                          const Extensions& extensions, Session& session) {
  for (const StoredCell& cell : whole.cells) {
    std::map<std::string, Part> first_parts;
    std::set<std::string> checked;
    for (const Shard& shard : shards) {
      const StoredCell& own = *shard.manifest.find(cell);
      if (!are_same_worlds(own, *shards[0].manifest.find(cell))) {
        refuse_to_mix(
            "the scenario " + excerpt(whole.title(cell)),
            fmt::format("the programs of {} and {} built other worlds", shards[0].name, shard.name));
      }
      for (const StoredMethod& method : own.methods) {
        const std::string stamp = Json{method.label, method.stamp.program, method.stamp.files}.dump();
        if (checked.contains(stamp) || !find_finished_run(*shard.store, own, method)) continue;
        checked.insert(stamp);
        const Part part{shard, own, method};
        require_same_code(first_parts.try_emplace(method.label, part).first->second, part, extensions,
                          session);
      }
    }
  }
}

void copy_runs(const Shard& shard, const Manifest& whole, FolderStore& store) {
  for (const StoredCell& cell : shard.manifest.cells) {
    const StoredCell& target = *whole.find(cell);
    for (const StoredMethod& method : cell.methods) {
      const std::vector<int> seeds = seeds_in(method.seeds);
      parallel_for(static_cast<int>(seeds.size()), [&](int i) {
        std::optional<RunRecord> record = shard.store->read({cell, method, seeds[i]});
        if (!record) return;
        const RunAddress run{target, *target.find(method.label), seeds[i]};
        const std::optional<RunRecord> present = store.read(run);
        if (!present || present->rank() < record->rank()) store.write(run, std::move(*record));
      });
    }
  }
}

Manifest join_shards(const std::vector<Shard>& shards, const Extensions& extensions, Session& session) {
  Manifest whole = shards[0].manifest;
  for (const Shard& shard : shards) {
    Manifest next = shard.manifest;
    adopt_spelling(next, whole);
    whole = unite(whole, next, shards[0].name, shard.name);
    require_same_cells(shards[0], shard);
  }
  require_same_results(shards, whole, extensions, session);
  whole.format_version = kFormatVersion;
  return whole;
}

}  // namespace

Results merge(const std::vector<Results>& shards, const Path& folder, const Extensions& extensions,
              const Control& control) {
  if (shards.empty()) throw InputError("there is nothing to merge");
  Session session(control);
  return session.perform([&] {
    std::vector<Shard> parts;
    parts.reserve(shards.size() + 1);
    for (const Results& shard : shards) {
      parts.push_back({shard.folder.empty() ? "the results in memory" : shard.folder.string(),
                       state_of(shard).manifest, shard.state->store});
    }
    require_result_folder_or_unused(folder);
    // A refusal leaves no new folder behind.
    std::optional<Manifest> whole;
    if (is_unused(folder)) whole = join_shards(parts, extensions, session);
    make_folder(folder);
    const FolderLock lock(folder);
    if (whole && is_unused(folder)) {
      whole->table_digests.clear();
    } else {
      Manifest present = read_manifest(folder);
      require_sound_surveys(folder, present);
      std::shared_ptr<const RunStore> store = open_store(folder, present);
      parts.insert(parts.begin(), {folder.string(), std::move(present), std::move(store)});
      whole = join_shards(parts, extensions, session);
    }
    write_manifest(folder, *whole);
    write_problems(folder, *whole);
    const std::shared_ptr<FolderStore> store = open_store(folder, *whole);
    for (const Shard& part : parts) copy_runs(part, *whole, *store);
    return write_tables(folder, *whole, session);
  });
}

}  // namespace mtbo
