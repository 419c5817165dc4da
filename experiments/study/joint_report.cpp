#include "experiments/study/joint_report.h"

#include <fmt/format.h>

#include <set>

#include "experiments/base/csv.h"
#include "experiments/store/seeds.h"
#include "experiments/study/collection.h"
#include "experiments/study/study_page.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// An origin is one method of one folder.
struct Origin {
  std::string folder;
  std::shared_ptr<const Results::State> state;
  const StoredCell* cell;
  const StoredMethod* method;

  [[nodiscard]] std::optional<RunRecord> read(int seed) const {
    return state->store->read({*cell, *method, seed});
  }
};

class JointStore final : public RunStore {
 public:
  [[nodiscard]] std::optional<RunRecord> read(const RunAddress& run) const override {
    std::optional<RunRecord> best;
    for (const Origin& origin : origins.at({run.cell.key(), run.method.label})) {
      std::optional<RunRecord> record = origin.read(run.seed);
      if (record && (!best || record->rank() > best->rank())) best = std::move(record);
    }
    return best;
  }
  bool write(const RunAddress& /*run*/, RunRecord /*record*/) override { return false; }

  std::map<std::pair<Texts, std::string>, std::vector<Origin>> origins;
};

// Returns whether two folders hold the same method, as when both hold the baseline.
bool are_one_method(const Origin& first, const Origin& second) {
  if (first.method->label != second.method->label ||
      difference(first.method->settings, second.method->settings, "", ""))
    return false;
  bool share_a_run = false;
  for (const int seed : seeds_in(first.method->seeds)) {
    const std::optional<RunRecord> other = second.read(seed);
    const std::optional<RunRecord> one = other ? first.read(seed) : std::nullopt;
    if (!one || !one->whole() || !other->whole()) continue;
    if (!same_results(*one, *other)) return false;
    share_a_run = true;
  }
  return share_a_run || (first.method->stamp.program == second.method->stamp.program &&
                         first.method->stamp.files == second.method->stamp.files);
}

// Each folder is named by the shortest end of its path that no other folder shares. Results that have no
// folder, or whose folder is given twice, are numbered.
Texts names_of(const std::vector<Results>& all) {
  std::vector<Texts> paths;
  for (const Results& results : all) {
    Texts& parts = paths.emplace_back();
    const Path path =
        results.folder.empty() ? Path() : std::filesystem::absolute(results.folder).lexically_normal();
    for (const Path& part : path.relative_path()) {
      if (!part.empty()) parts.push_back(part.string());
    }
  }
  const auto end_of = [](const Texts& parts, std::ptrdiff_t count) {
    return joined({parts.end() - std::min(count, std::ssize(parts)), parts.end()}, "/");
  };
  Texts names;
  for (const Texts& own : paths) {
    std::ptrdiff_t count = 1;
    const auto is_alike = [&](const Texts& other) {
      return other != own && end_of(other, count) == end_of(own, count);
    };
    while (std::ranges::any_of(paths, is_alike)) ++count;
    const bool is_numbered = own.empty() || std::ranges::count(paths, own) > 1;
    const std::string name = own.empty() ? "results" : end_of(own, count);
    names.push_back(is_numbered ? fmt::format("{} {}", name, names.size() + 1) : name);
  }
  return names;
}

// Returns whether a piece of LaTeX leaves the rest of its table as it is.
bool is_closed_latex(const std::string& latex) {
  int depth = 0;
  bool is_math = false;
  for (std::size_t i = 0; i < latex.size() && depth >= 0; ++i) {
    if (latex[i] == '%' || latex[i] == '&') return false;
    depth += static_cast<int>(latex[i] == '{') - static_cast<int>(latex[i] == '}');
    is_math ^= latex[i] == '$';
    // A backslash takes the next character with it.
    if (latex[i] == '\\') ++i;
    if (i == latex.size()) return false;
  }
  return depth == 0 && !is_math && !trimmed(latex).empty() && latex == on_one_line(latex) && is_utf8(latex);
}

class Joiner {
 public:
  explicit Joiner(const std::vector<Results>& all) : manifest_(state_of(all.at(0)).manifest) {
    manifest_.cells.clear();
    const Texts names = names_of(all);
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Manifest& own = state_of(all[i]).manifest;
      if (own.study != manifest_.study)
        throw InputError(fmt::format("{} is a study of the kind {}, and {} of {}", names[0], manifest_.study,
                                     names[i], own.study));
      if (own.swept_keys != manifest_.swept_keys) keeps_sweep_ = false;
    }
    if (!keeps_sweep_) manifest_.swept_keys.clear();
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (const StoredCell& cell : all[i].state->manifest.cells) add(names[i], all[i].state, cell);
    }
  }

  JointReport report(const ReportOptions& options) {
    const auto store = std::make_shared<JointStore>();
    Texts labels;
    for (Group& group : groups_) {
      StoredCell& cell = group.cell;
      for (const std::vector<Origin>& origins : group.methods) {
        StoredMethod method = *origins[0].method;
        for (const Origin& origin : origins) method.seeds = united(method.seeds, origin.method->seeds);
        if (ambiguous_.contains(method.label))
          method.label = trimmed(fmt::format("{} ({})", method.label, origins[0].folder));
        if (std::ranges::count(labels, method.label) == 0) labels.push_back(method.label);
        if (!options.methods.empty() && std::ranges::count(options.methods, method.label) == 0) continue;
        method.identity = method.label;
        if (options.names.contains(method.label)) method.label = options.names.at(method.label);
        if (cell.find(method.label) != nullptr)
          throw InputError("two methods have the name " + excerpt(method.label));
        if (method.identity == options.baseline) cell.chosen_baseline = method.label;
        store->origins[{cell.key(), method.label}] = origins;
        cell.methods.push_back(std::move(method));
      }
      std::ranges::stable_sort(cell.methods, {}, [&](const StoredMethod& method) {
        return std::ranges::find(options.methods, method.identity) - options.methods.begin();
      });
      if (cell.methods.empty()) continue;
      note_unpaired_seeds(cell);
      manifest_.cells.push_back(cell);
    }
    require_known(options, labels);
    manifest_.keeps_order = !options.methods.empty();
    JointReport joint{collect(manifest_, store), {}, notes_};
    joint.page = study_page(joint.results);
    joint.page.style = options.style;
    for (const auto& [label, latex] : options.latex_names)
      joint.page.latex_names[options.names.contains(label) ? options.names.at(label) : label] = latex;
    if (!notes_.empty())
      joint.page.sections.insert(joint.page.sections.begin(), {.title = "Not paired", .notes = notes_});
    return joint;
  }

 private:
  struct Group {
    StoredCell cell;
    std::string folder;
    std::set<const void*> members{};
    std::vector<std::vector<Origin>> methods{};
  };

  void add(const std::string& folder, const std::shared_ptr<const Results::State>& state,
           const StoredCell& stored) {
    StoredCell cell = stored;
    cell.methods.clear();
    if (!keeps_sweep_) {
      cell.scenario = state->manifest.title(stored);
      cell.swept.clear();
    }
    const auto takes_it = [&](const Group& group) {
      return !group.members.contains(state.get()) && kind_named(manifest_.study).has_methods &&
             !difference(group.cell.conditions, cell.conditions, "", "");
    };
    const auto is_namesake = [&](const Group& group) { return group.cell.key() == cell.key(); };
    auto group =
        std::ranges::find_if(groups_, [&](const Group& one) { return is_namesake(one) && takes_it(one); });
    // A cell may join a group with another label, unless the cells of a sweep differ in their methods alone.
    if (group == groups_.end())
      group = std::ranges::find_if(
          groups_, [&](const Group& one) { return one.cell.swept == cell.swept && takes_it(one); });
    if (group == groups_.end()) {
      if (const auto other = std::ranges::find_if(groups_, is_namesake); other != groups_.end()) {
        if (const auto cause = difference(other->cell.conditions, cell.conditions, other->folder, folder))
          notes_.push_back(fmt::format("{} is shown apart for {}, and not paired: {}.", manifest_.title(cell),
                                       folder, *cause));
        while (std::ranges::any_of(groups_, is_namesake)) cell.scenario += " (" + folder + ")";
      }
      group = groups_.insert(groups_.end(), {cell, folder});
    }
    group->members.insert(state.get());
    for (const StoredMethod& method : stored.methods) {
      const Origin origin{folder, state, &stored, &method};
      const auto twin = std::ranges::find_if(
          group->methods, [&](const auto& known) { return are_one_method(known[0], origin); });
      if (twin != group->methods.end()) {
        twin->push_back(origin);
        continue;
      }
      if (std::ranges::any_of(group->methods,
                              [&](const auto& known) { return known[0].method->label == method.label; }))
        ambiguous_.insert(method.label);
      group->methods.push_back({origin});
    }
  }

  void note_unpaired_seeds(const StoredCell& cell) {
    for (const StoredMethod& method : cell.methods) {
      if (method.seeds == cell.methods[0].seeds) continue;
      notes_.push_back(
          fmt::format("{}: {} has the seeds {}, and {} has {}. Differences take only those of both.",
                      manifest_.title(cell), cell.methods[0].label, list_seeds(cell.methods[0].seeds),
                      method.label, list_seeds(method.seeds)));
    }
  }

  static void require_known(const ReportOptions& options, const Texts& labels) {
    Texts named = options.methods;
    for (const auto& [label, name] : options.names) named.push_back(label);
    for (const auto& [label, latex] : options.latex_names) named.push_back(label);
    if (!options.baseline.empty()) named.push_back(options.baseline);
    for (const std::string& label : named) {
      if (std::ranges::count(labels, label) == 0)
        throw InputError(
            fmt::format("no method has the label {}; {}", excerpt(label), suggestion(label, labels)));
    }
  }

  Manifest manifest_;
  bool keeps_sweep_ = true;
  std::vector<Group> groups_;
  std::set<std::string> ambiguous_;
  Texts notes_;
};

}  // namespace

void ReportOptions::validate() const {
  if (!(style.font_size >= 4 && style.font_size <= 72 && style.width <= 100 &&
        72 * style.width >= 16 * style.font_size))
    throw InputError(
        "the font size must be from 4 to 72 points, and the width from 16 times that to 100 inches");
  if (!baseline.empty() && !methods.empty() && std::ranges::count(methods, baseline) == 0)
    throw InputError(fmt::format("the baseline {} is not among the chosen methods", excerpt(baseline)));
  for (const auto& [label, latex] : latex_names) {
    if (!is_closed_latex(latex))
      throw InputError(
          fmt::format("the LaTeX name of {} must be one line that closes every brace and dollar sign, and "
                      "escapes % and &",
                      excerpt(label)));
  }
  for (const auto& [label, name] : names) {
    if (trimmed(name).empty() || name.size() > limits::kLabelBytes || !is_utf8(name))
      throw InputError(
          fmt::format("the name of {} must be text of 1 to {} bytes", excerpt(label), limits::kLabelBytes));
  }
}

JointReport report_on(const std::vector<Results>& all, const ReportOptions& options) {
  options.validate();
  if (all.empty()) throw InputError("there is nothing to report on");
  return Joiner(all).report(options);
}

void start_report_folder(const Path& folder, const std::string& subject) {
  Json content{{"format_version", 1}};
  if (!subject.empty()) content["subject"] = subject;
  const Path marker = folder / "report.json";
  if (!is_unused(folder) &&
      (!std::filesystem::exists(marker) || trimmed(read_file(marker)) != content.dump() ||
       std::filesystem::exists(folder / "manifest.json")))
    throw InputError(
        folder.string() +
        ": holds other files or results, which are never overwritten; choose a new or empty folder");
  make_folder(folder);
  write_file(marker, content.dump() + '\n');
}

void write_report_tables(const Results& results, const Path& folder) {
  start_report_folder(folder);
  std::map<std::string, AtomicFile> files;
  derive_tables(results, [&](const std::string& name, const Table& part) {
    const auto [file, is_new] = files.try_emplace(name, folder / (name + ".csv"));
    file->second.write(is_new ? as_csv(part) : csv_rows(part));
  });
  for (auto& [name, file] : files) file.commit();
}

}  // namespace mtbo
