#include "experiments/bench/profile_format.h"

#include <fmt/format.h>

#include <cmath>

#include "experiments/base/files.h"
#include "experiments/base/map_reader.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

using recsys::kEventNames;
using recsys::kNumEvents;

// Calls `read` with the keys under `key`, if the parent has it.
template <typename Read>
void read_part(MapReader& parent, std::string_view key, const Read& read) {
  const Node* node = parent.node(std::string(key));
  if (node == nullptr) return;
  MapReader part(*node, std::string(key));
  read(part);
  static_cast<void>(part.finish());
}

void read_correlations(MapReader& profile, const std::string& key, recsys::EventMatrix& correlations) {
  recsys::PerEvent<recsys::PerEvent<bool>> is_given{};
  read_part(profile, key, [&](MapReader& rows) {
    for (int e = 0; e < kNumEvents; ++e) {
      read_part(rows, kEventNames[e], [&](MapReader& row) {
        for (int f = 0; f < kNumEvents; ++f) {
          const std::string name(kEventNames[f]);
          const std::optional<double> value = f == e ? std::nullopt : row.optional_number(name, {-1, 1});
          if (!value) continue;
          if (is_given[f][e] && *value != correlations[f][e])
            row.refuse(name, fmt::format("the correlation with {} is also given as {}", kEventNames[e],
                                         correlations[f][e]));
          is_given[e][f] = true;
          correlations[e][f] = correlations[f][e] = *value;
        }
      });
    }
  });
  // Rounded figures may contradict each other a little.
  if (recsys::least_eigenvalue(correlations) < -0.05)
    profile.refuse(key,
                   "no population has all these correlations at once; a pair that is left out counts as 0");
}

// Returns the figures that are not NaN as a YAML map on one line, or nothing if there is none.
std::string figures_line(std::string_view key,
                         const std::vector<std::pair<std::string_view, double>>& figures) {
  Texts entries;
  for (const auto& [name, value] : figures) {
    if (!std::isnan(value))
      entries.push_back(fmt::format("{}: {:.{}g}", name, value + 0.0, value < 999 ? 3 : 7));
  }
  return entries.empty() ? "" : fmt::format("{}: {{{}}}\n", key, joined(entries));
}

template <typename Figures>
std::string lines_by_event(const char* key, const Figures& figures_of) {
  std::string lines;
  for (int e = 0; e < kNumEvents; ++e) {
    const std::string line = figures_line(kEventNames[e], figures_of(e));
    if (!line.empty()) lines += "  " + line;
  }
  return lines.empty() ? "" : fmt::format("{}:\n{}", key, lines);
}

std::string correlation_lines(const char* key, const recsys::EventMatrix& correlations) {
  return lines_by_event(key, [&](int e) {
    std::vector<std::pair<std::string_view, double>> row;
    for (int f = e + 1; f < kNumEvents; ++f)
      row.emplace_back(kEventNames[f], std::round(100 * correlations[e][f]) / 100);
    return row;
  });
}

}  // namespace

recsys::Profile read_profile(const Node& document) {
  if (document.kind == Node::Kind::kNull) document.refuse("the profile is empty; `mtbo profile` makes one");
  MapReader reader(document, "a profile");
  recsys::Profile profile;
  read_part(reader, "events", [&](MapReader& events) {
    for (int e = 0; e < kNumEvents; ++e) {
      read_part(events, kEventNames[e], [&](MapReader& event) {
        profile.rates[e] = event.number("rate", profile.rates[e], kRateRange);
        profile.items.sds[e] = event.number("item_sd", profile.items.sds[e], kLogitSdRange);
        profile.users.sds[e] = event.number("user_sd", profile.users.sds[e], kLogitSdRange);
        profile.overdispersions[e] =
            event.optional_number("overdispersion", kOverdispersionRange).value_or(kNaN);
      });
    }
  });
  read_correlations(reader, "item_correlations", profile.items.correlations);
  read_correlations(reader, "user_correlations", profile.users.correlations);
  read_part(reader, "topics", [&](MapReader& topics) {
    profile.num_topics = topics.integer("count", profile.num_topics, {1, limits::kTopics});
    const double count = profile.num_topics;
    profile.effective_topics = topics.number("effective", count, {1, count});
    profile.topic_variance_share = topics.number("variance_share", profile.topic_variance_share, {0, 1});
  });
  profile.impressions_per_user =
      reader.number("impressions_per_user", profile.impressions_per_user, kImpressionsRange);
  static_cast<void>(reader.finish());
  return profile;
}

std::string profile_as_yaml(const recsys::Profile& profile) {
  const auto event_figures = [&](int e) -> std::vector<std::pair<std::string_view, double>> {
    return {{"rate", profile.rates[e]},
            {"item_sd", profile.items.sds[e]},
            {"user_sd", profile.users.sds[e]},
            {"overdispersion", profile.overdispersions[e]}};
  };
  std::string text = lines_by_event("events", event_figures) +
                     correlation_lines("item_correlations", profile.items.correlations) +
                     correlation_lines("user_correlations", profile.users.correlations);
  if (!std::isnan(profile.effective_topics)) {
    text += figures_line("topics", {{"count", profile.num_topics},
                                    {"effective", profile.effective_topics},
                                    {"variance_share", profile.topic_variance_share}});
  }
  if (!std::isnan(profile.impressions_per_user))
    text += fmt::format("impressions_per_user: {:.2f}\n", profile.impressions_per_user);
  return text;
}

std::optional<KeyedProfile> read_profile_key(OptionReader& reader) {
  const std::string name = reader.text("profile", "");
  if (name.empty()) return std::nullopt;
  std::error_code ignored;
  const bool is_file =
      std::filesystem::exists(name, ignored) && !std::filesystem::is_directory(name, ignored);
  if (!is_file && lower_case(name) != "kuairand")
    reader.refuse("profile",
                  fmt::format("{} is neither a file nor the shipped profile, kuairand", excerpt(name)));
  if (is_file) {
    // A result folder knows the file by its contents, wherever it lies.
    reader.input_file(name);
    reader.exempt("profile");
  }
  const std::string text = is_file ? read_file(name, limits::kConfigBytes) : std::string(shipped_profile());
  return KeyedProfile{read_profile(parse_yaml(text, name)), digest_of(text)};
}

}  // namespace mtbo
