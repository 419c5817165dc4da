#include "experiments/store/manifest_union.h"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// In the newer order if that has every entry, so that growing a study gives the tables of running
// it whole; otherwise the older entries come first.
template <typename Entry, typename Key, typename Join>
std::vector<Entry> united(const std::vector<Entry>& older, const std::vector<Entry>& newer, const Key& key,
                          const Join& join) {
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

Manifest unite(const Manifest& older, const Manifest& newer, const std::string& older_name,
               const std::string& newer_name) {
  const auto refuse = [&](const std::string& subject, const std::string& reason) {
    throw InputError(
        fmt::format("{} differs: {}. Results are never mixed; use another folder", subject, reason));
  };
  const auto require_same = [&](const std::string& subject, const Json& first, const Json& second) {
    if (const auto found = difference(first, second, older_name, newer_name)) refuse(subject, *found);
  };
  require_same("the study", {{"study", older.study}, {"sweep", joined(older.swept_keys)}},
               {{"study", newer.study}, {"sweep", joined(newer.swept_keys)}});
  require_same("the program", older.program, newer.program);

  const auto join_methods = [&](StoredMethod method, const StoredMethod& added) {
    const std::string subject = "the method " + excerpt(method.label);
    require_same(subject, method.settings, added.settings);
    // A file that did not exist at first is the client's output, not its input.
    for (const auto& file : method.files.items()) {
      if (added.files.value(file.key(), Json()) != file.value()) {
        refuse(subject, fmt::format("the file {} has changed between {} and {}", excerpt(file.key()),
                                    older_name, newer_name));
      }
    }
    method.seed_ranges.insert(method.seed_ranges.end(), added.seed_ranges.begin(), added.seed_ranges.end());
    method.seed_ranges = coalesced(method.seed_ranges);
    return method;
  };
  Manifest result = newer;
  result.cells =
      united(older.cells, newer.cells, &StoredCell::key, [&](StoredCell cell, const StoredCell& added) {
        require_same("the scenario " + excerpt(older.title(cell)), cell.settings, added.settings);
        cell.methods = united(cell.methods, added.methods, &StoredMethod::label, join_methods);
        return cell;
      });
  return result;
}

}  // namespace mtbo
