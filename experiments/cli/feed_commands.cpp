// This file has the commands that work on a feed's logs: profile and log.
#include <fmt/format.h>

#include <cmath>
#include <iostream>

#include "experiments/base/text.h"
#include "experiments/cli/commands.h"
#include "experiments/cli/terminal.h"
#include "experiments/data/logs/feed_profile.h"
#include "experiments/data/logs/world_log.h"
#include "experiments/study/config/config.h"
#include "experiments/study/plan.h"
#include "mtbo/errors.h"
#include "scenarios/recommender.h"

namespace mtbo {
namespace {

ColumnMap column_map_of(const Arguments& arguments) {
  ColumnMap headers;
  for (const std::string& pair : arguments.all("column")) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos || trimmed(pair.substr(equals + 1)).empty())
      throw InputError("--column needs NAME=HEADER, as in like=is_like, but got " + excerpt(pair));
    headers.emplace(normalized(pair.substr(0, equals)), pair.substr(equals + 1));
  }
  return headers;
}

// Returns the feed of the config's first world. Its simulators, budget and methods play no part in a log.
recsys::Feed first_feed(const Arguments& arguments) {
  Node config = load_config(arguments.positional.empty() ? "default" : arguments.positional[0]);
  for (const std::string& setting : arguments.all("set")) apply_setting(config, setting);
  static_cast<void>(make_plan(config, arguments.extensions));
  for (const std::string key : {"scenario.simulators", "scenario.offline_cost", "budget", "methods"})
    apply_setting(config, key + "=null");
  const Plan plan = make_plan(config, arguments.extensions);
  const Cell& cell = plan.cells[0];
  BuildCache cache;
  const std::optional<recsys::Feed> feed = feed_of(*cell.scenario.build(cell.first_world, cache));
  if (!feed)
    throw InputError(
        fmt::format("only the recommender has a log, but the scenario is {}", excerpt(cell.label)));
  if (plan.cells.size() > 1 || cell.num_worlds > 1)
    say(fmt::format("note: this is the log of world {} of {}, the config's first", cell.first_world,
                    excerpt(cell.label)));
  return *feed;
}

}  // namespace

ExitStatus command_profile(const Arguments& arguments) {
  const Path out = arguments.text("out");
  const auto refuse_to_overwrite = [&] {
    throw InputError(out.string() + ": exists, and is never overwritten; choose another name");
  };
  const bool is_there = std::filesystem::is_regular_file(out) && std::filesystem::file_size(out) > 0;
  if (std::filesystem::is_directory(out) ||
      (is_there && std::filesystem::file_size(out) > limits::kConfigBytes))
    refuse_to_overwrite();
  if (out.has_parent_path() && !std::filesystem::exists(out)) make_folder(out.parent_path());
  const MeasuredProfile profile = measure_profile(
      read_logs({arguments.positional.begin(), arguments.positional.end()}, column_map_of(arguments)));
  if (is_there && read_file(out) != profile.yaml) refuse_to_overwrite();
  write_output(out, profile.yaml);
  for (const std::string& note : profile.notes) print(note + '\n');
  print(fmt::format("Profile: {}\nUse it with: --set {}\n", out.string(),
                    shell_word("scenario.profile=" + out.string())));
  return ExitStatus::kSuccess;
}

ExitStatus command_log(const Arguments& arguments) {
  const double sessions = arguments.number("sessions", {1, limits::kLoggedSessions});
  if (sessions != std::floor(sessions)) throw InputError("--sessions must be a whole number");
  const std::string unit = arguments.has("by") ? lower_case(arguments.text("by")) : "impression";
  if (unit != "impression" && unit != "item")
    throw InputError(
        fmt::format("--by: unknown value {}; {}", excerpt(unit), suggestion(unit, {"impression", "item"})));
  const WorldLogOptions options{static_cast<std::int64_t>(sessions), unit == "item",
                                arguments.integer("seed", {0, limits::kSeed}, 0)};
  write_world_log(first_feed(arguments), options, [](std::string_view part) {
    if (!(std::cout << part)) throw InputError("cannot write to standard output");
  });
  return ExitStatus::kSuccess;
}

}  // namespace mtbo
