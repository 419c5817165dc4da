#include "experiments/study/folder/opened_folder.h"

#include <algorithm>

#include "experiments/base/csv.h"
#include "experiments/store/manifest_file.h"

namespace mtbo {

OpenedFolder::OpenedFolder(const Path& folder)
    : folder_(folder),
      manifest_(read_manifest(folder)),
      tables_(map_tables(folder, kind_named(manifest_.study).tables)),
      is_finished_(tables_hold_every_run()) {
  require_sound_surveys(folder, manifest_);
  // The runs may be read after the working directory has changed.
  if (is_finished_) folder_ = std::filesystem::absolute(folder);
}

std::optional<std::string_view> OpenedFolder::sound_text(const std::string& name) const {
  if (!tables_.contains(name) || !manifest_.table_digests.contains(name)) return std::nullopt;
  const std::string_view text = tables_.at(name)->text();
  return fails_digest(manifest_, name, text) ? std::nullopt : std::optional(text);
}

bool OpenedFolder::tables_hold_every_run() const {
  const std::optional<std::string_view> timings = sound_text("timings");
  const std::optional<std::string_view> failures = sound_text("failures");
  if (!timings || !failures || std::ranges::count(*failures, '\n') != 1) return false;
  std::ptrdiff_t planned = 0;
  for (const StoredCell& cell : manifest_.cells) {
    for (const StoredMethod& method : cell.methods) planned += std::ssize(seeds_in(method.seeds));
  }
  // A record of a seed that is not planned was added by hand, and is in no table.
  std::error_code absent;
  const auto records =
      std::ranges::count_if(std::filesystem::recursive_directory_iterator(folder_ / "runs", absent),
                            [](const auto& entry) { return entry.is_regular_file(); });
  return std::ranges::count(*timings, '\n') == planned + 1 && (records == planned || records == 0);
}

std::optional<Table> OpenedFolder::stored_table(const std::string& name) const {
  const auto headers = headers_of(manifest_);
  const std::optional<std::string_view> text =
      is_finished_ && headers.contains(name) ? sound_text(name) : std::nullopt;
  if (!text || !text->starts_with(csv_line(headers.at(name)))) return std::nullopt;
  return parse_table(*text, (folder_ / (name + ".csv")).string());
}

Results OpenedFolder::read(Session& session) const {
  return read_folder(folder_, manifest_, session, is_finished_ ? std::optional(tables_) : std::nullopt);
}

}  // namespace mtbo
