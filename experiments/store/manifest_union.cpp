#include "experiments/store/manifest_union.h"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// The entries take the newer order if that has them all, so that growing a study gives the same tables as
// running it whole. Otherwise the older entries come first.
template <typename Entry, typename Key, typename Join>
std::vector<Entry> in_one_order(const std::vector<Entry>& older, const std::vector<Entry>& newer,
                                const Key& key, const Join& join) {
  const auto find = [&](const std::vector<Entry>& entries, const Entry& entry) {
    return std::ranges::find(entries, std::invoke(key, entry), key);
  };
  const bool covered =
      std::ranges::all_of(older, [&](const Entry& entry) { return find(newer, entry) != newer.end(); });
  std::vector<Entry> result = covered ? newer : older;
  for (const Entry& entry : newer) {
    const auto old = find(older, entry);
    if (old != older.end()) {
      result[find(result, entry) - result.cbegin()] = join(*old, entry);
    } else if (!covered) {
      result.push_back(entry);
    }
  }
  return result;
}

}  // namespace

void refuse_to_mix(const std::string& subject, const std::string& reason) {
  throw InputError(
      fmt::format("{} differs: {}. Results are never mixed; use another folder", subject, reason));
}

void adopt_spelling(Manifest& manifest, const Manifest& model) {
  for (StoredCell& cell : manifest.cells) {
    const StoredCell* twin = model.find(cell);
    if (twin != nullptr && std::ranges::count(manifest.cells, twin->key(), &StoredCell::key) == 0)
      cell.swept = twin->swept;
  }
}

Manifest unite(const Manifest& older, const Manifest& newer, const std::string& older_name,
               const std::string& newer_name) {
  const auto require_same = [&](const std::string& subject, const auto& first, const auto& second) {
    if (const auto found = difference(first, second, older_name, newer_name)) refuse_to_mix(subject, *found);
  };
  const auto outline = [](const Manifest& manifest) {
    return Settings{{{"study", manifest.study}, {"sweep", joined(manifest.swept_keys)}}};
  };
  require_same("the study", outline(older), outline(newer));

  const auto join_methods = [&](const StoredMethod& old, StoredMethod method) {
    const std::string subject = "the method " + excerpt(method.label);
    require_same(subject, old.settings, method.settings);
    require_same(subject, Settings{{{"its version", old.version}}},
                 Settings{{{"its version", method.version}}});
    if (old.inputs != method.inputs) refuse_to_mix(subject, "its input files have other contents");
    for (const std::string& digest : old.digests) {
      if (std::ranges::count(method.digests, digest) == 0)
        method.digests.insert(method.digests.begin(), digest);
    }
    method.seeds = united(method.seeds, old.seeds);
    return method;
  };
  Manifest result = newer;
  result.table_digests = older.table_digests;
  result.cells =
      in_one_order(older.cells, newer.cells, &StoredCell::key, [&](const StoredCell& old, StoredCell cell) {
        require_same("the scenario " + excerpt(older.title(old)), old.conditions, cell.conditions);
        cell.methods = in_one_order(old.methods, cell.methods, &StoredMethod::label, join_methods);
        if (cell.survey.worlds.empty()) {
          cell.survey = old.survey;
          cell.survey_altered = old.survey_altered;
        }
        return cell;
      });
  return result;
}

std::optional<std::string> change_between(const FileDigests& older, const FileDigests& newer) {
  // A file that did not exist at first is the client's output, not its code.
  for (const auto& [name, digest] : older) {
    const auto now = newer.find(name);
    if (now == newer.end() || now->second != digest) return fmt::format("{} has changed", excerpt(name));
  }
  return std::nullopt;
}

std::optional<std::string> change_between(const Stamp& older, const Stamp& newer) {
  if (auto change = change_between(older.files, newer.files)) return change;
  if (older.program != newer.program) return "the program differs";
  return std::nullopt;
}

}  // namespace mtbo
