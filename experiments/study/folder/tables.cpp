#include "experiments/study/folder/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "experiments/base/csv.h"
#include "experiments/store/manifest_file.h"
#include "experiments/store/migrations.h"

namespace mtbo {
namespace {

struct TableShape {
  Texts columns{};
  std::size_t num_rows = 0;
  /// This is the number of fields that are not blank.
  std::size_t num_values = 0;
};

// Returns the shape of as much of a table as can be read.
TableShape shape_of(const std::string& name, const MappedFile& file) {
  TableShape shape;
  CsvReader reader(file.text(), ',', name);
  try {
    shape.columns = migrate_columns(name, reader.next().value_or(CsvLine()).fields);
    while (const std::optional<CsvLine> line = reader.next()) {
      ++shape.num_rows;
      shape.num_values += line->fields.size() - std::ranges::count(line->fields, "");
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the digest or the index reports the damage.
  }
  return shape;
}

// This class writes each new table beside the old one, and then decides which of the two stays.
class TableWriter {
 public:
  TableWriter(const Path& folder, Manifest& manifest, const TableIndex& index, Session& session)
      : folder_(folder), manifest_(manifest), index_(index), session_(session) {}

  AtomicFile& file(const std::string& name) { return files_.try_emplace(name, path_of(name)).first->second; }

  void settle_run_table(const std::string& name, bool has_partial_runs) {
    const MappedFile now(file(name).finish());
    const bool altered = index_.altered().contains(name);
    // Rows that were taken from an altered table must not pass for sound ones afterwards.
    if (!altered || !has_partial_runs) note_digest(name, now.text());
    if (altered) session_.warn(index_.altered().at(name));
    if (!std::filesystem::exists(path_of(name))) return;
    const MappedFile before(path_of(name));
    if (keep_if_same(name, before.text(), now.text())) return;
    if (altered || index_.with_strays().contains(name) || holds_more(name, before, now)) set_aside(name);
  }

  /// `degraded` says that the runs may no longer give all that the old table has.
  void settle_derived_table(const std::string& name, bool degraded) {
    const MappedFile now(file(name).finish());
    const std::string_view text = now.text();
    if (std::filesystem::exists(path_of(name))) {
      const MappedFile before(path_of(name));
      const bool altered = fails_digest(manifest_, name, before.text());
      if (!keep_if_same(name, before.text(), text)) {
        if (degraded && shape_of(name, before).num_values > shape_of(name, now).num_values) {
          session_.warn(path_of(name).string() +
                        ": is left as it is, since the runs behind it are incomplete");
          files_.erase(name);
          return;
        }
        if (altered) session_.warn(path_of(name).string() + ": has changed since it was written");
        if (altered || degraded) set_aside(name);
      }
    }
    note_digest(name, text);
  }

  // A folder of version 1 stays one until a run or a merge adds to it.
  void commit() {
    const bool noting = manifest_.format_version > 1;
    if (noting && !files_.empty()) write_manifest(folder_, manifest_);
    for (auto& [name, part] : files_) part.commit();
    for (const std::string& name : noted_) manifest_.table_digests[name].resize(1);
    if (noting) write_manifest(folder_, manifest_);
  }

 private:
  [[nodiscard]] Path path_of(const std::string& name) const { return folder_ / (name + ".csv"); }

  bool keep_if_same(const std::string& name, std::string_view before, std::string_view now) {
    const bool same = digest_of_lines(before) == digest_of_lines(now);
    if (same) files_.erase(name);
    return same;
  }

  // Returns whether an old table, which differs from the new one, may hold something that the runs do not.
  [[nodiscard]] bool holds_more(const std::string& name, const MappedFile& old_file,
                                const MappedFile& new_file) const {
    const TableShape before = shape_of(name, old_file);
    const TableShape now = shape_of(name, new_file);
    const Table head{now.columns};
    if (!std::ranges::all_of(before.columns, [&](const std::string& column) { return head.has(column); }))
      return true;
    // A run that is tried again leaves failures.csv, and takes another time.
    if (name == "failures" || name == "timings") return false;
    // Without a digest, other values in a table of the same shape are the only sign of an edit.
    return before.num_rows > now.num_rows ||
           (!had_digests_.contains(name) && before.columns == now.columns && before.num_rows == now.num_rows);
  }

  void note_digest(const std::string& name, std::string_view text) {
    Texts& digests = manifest_.table_digests[name];
    digests.insert(digests.begin(), digest_of_lines(text));
    // Should this process die before the commit, the old table is still known.
    if (digests.size() == 1 && std::filesystem::exists(path_of(name)))
      digests.push_back(digest_of_lines(MappedFile(path_of(name)).text()));
    noted_.push_back(name);
  }

  void set_aside(const std::string& name) {
    session_.warn(fmt::format("{}: is written again from the runs; its old contents are kept as {}",
                              path_of(name).string(), keep_copy(path_of(name), "old").filename().string()));
  }

  const Path& folder_;
  Manifest& manifest_;
  const TableIndex& index_;
  Session& session_;
  const std::map<std::string, Texts> had_digests_ = manifest_.table_digests;
  std::map<std::string, AtomicFile> files_;
  Texts noted_;
};

}  // namespace

std::shared_ptr<FolderStore> open_store(const Path& folder, Manifest& manifest) {
  auto store = std::make_shared<FolderStore>(folder, manifest, kind_named(manifest.study).tables);
  for (StoredCell& cell : manifest.cells) {
    for (StoredMethod& method : cell.methods)
      method.seeds = united(method.seeds, store->seeds_of(cell, method));
  }
  return store;
}

void require_sound_surveys(const Path& folder, const Manifest& manifest) {
  const auto altered = std::ranges::find(manifest.cells, true, &StoredCell::survey_altered);
  if (altered == manifest.cells.end()) return;
  throw InputError(
      fmt::format("{}: the best_score or another fact of the worlds of {} was altered. `mtbo run` of "
                  "that scenario into this folder measures them again",
                  (folder / kManifestFile).string(), manifest.title(*altered)));
}

Results read_folder(const Path& folder, Manifest manifest, Session& session,
                    const std::optional<MappedTables>& mapped) {
  require_sound_surveys(folder, manifest);
  const std::shared_ptr<FolderStore> store =
      mapped ? std::make_shared<FolderStore>(folder, manifest, kind_named(manifest.study).tables, mapped)
             : open_store(folder, manifest);
  Results results = collect(std::move(manifest), store);
  results.folder = folder;
  session.warn_of(store->faults());
  for (const auto& [name, cause] : store->index().altered()) session.warn(cause);
  return results;
}

Results write_tables(const Path& folder, Manifest manifest, Session& session) {
  require_sound_surveys(folder, manifest);
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (AtomicFile::is_unfinished(entry.path())) std::filesystem::remove(entry.path());
  }
  const std::shared_ptr<FolderStore> store = open_store(folder, manifest);
  const auto headers = headers_of(manifest);
  TableWriter writer(folder, manifest, store->index(), session);
  for (const auto& [name, header] : headers) writer.file(name).write(csv_line(header));
  Results results = collect(manifest, store, [&](const RunAddress& /*run*/, const Tables& rows) {
    std::map<std::string, std::string> texts;
    for (const auto& [name, table] : rows) texts[name] = csv_rows(table);
    return [&writer, texts = std::move(texts)] {
      for (const auto& [name, text] : texts) writer.file(name).write(text);
    };
  });
  results.folder = folder;
  session.warn_of(store->faults());

  const bool partial = results.state->has_partial_runs;
  const bool lacks_a_table =
      std::ranges::any_of(kind_named(manifest.study).tables, [&](const TableSchema& schema) {
        return (headers.contains(schema.name) && !std::filesystem::exists(folder / (schema.name + ".csv"))) ||
               store->index().altered().contains(schema.name);
      });
  for (const auto& [name, header] : headers) writer.settle_run_table(name, partial);
  std::set<std::string> derived;
  derive_tables(results, [&](const std::string& name, const Table& part) {
    writer.file(name).write(derived.insert(name).second ? as_csv(part) : csv_rows(part));
  });
  for (const std::string& name : derived)
    writer.settle_derived_table(name, partial || (lacks_a_table && results.num_missing > 0));
  writer.commit();
  return results;
}

}  // namespace mtbo
