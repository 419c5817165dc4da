#include "experiments/cli/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "engine/numerics/parallel.h"
#include "engine/numerics/vector_width.h"
#include "experiments/base/limits.h"
#include "experiments/base/program.h"
#include "experiments/base/session.h"
#include "experiments/base/table_text.h"
#include "experiments/base/text.h"
#include "experiments/cli/cluster.h"
#include "experiments/cli/terminal.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

std::string overview() {
  Table table{{"Commands:", ""}};
  for (const Command& command : commands()) table.add({"  " + command.name, command.summary});
  return "mtbo: a testbed for online-offline Bayesian optimization\n\n"
         "Usage: mtbo COMMAND [ARGUMENTS] | mtbo COMMAND --help | mtbo --version\n\n" +
         as_plain_text(table) +
         "\nStart with: mtbo run default --out results/default\n"
         "Exit status: 0 success, 1 regression, 2 bad usage or input, 3 inconclusive comparison,\n"
         "4 some runs failed or are missing, 70 internal error, 130 interrupted.\n";
}

ExitStatus dispatch(const Texts& words, const Extensions& extensions) {
  if (words.empty()) {
    std::cerr << overview();
    return ExitStatus::kBadInput;
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help" || words[0] == "--version") {
    std::cout << (words[0] == "--version" ? fmt::format("mtbo {} ({}, {}-bit vectors)\n", program_version(),
                                                        program_build(), vector_bits())
                                          : overview());
    return ExitStatus::kSuccess;
  }
  const auto command = std::ranges::find(commands(), words[0], &Command::name);
  if (command == commands().end()) {
    Texts names;
    for (const Command& known : commands()) names.push_back(known.name);
    throw InputError(fmt::format("unknown command {}; {}", excerpt(words[0]), suggestion(words[0], names)));
  }
  Arguments arguments = parse_arguments(*command, {words.begin() + 1, words.end()}, extensions);
  ExitStatus status = ExitStatus::kSuccess;
  if (arguments.has("help")) {
    std::cout << help_of(*command);
  } else {
    // The ranks of an MPI job share their machines.
    Terminal terminal(arguments.has("quiet"));
    const int threads = arguments.integer("threads", {1, limits::kThreads}, cluster::size() > 1 ? 1 : 0);
    Session(terminal.control(threads)).with_allowed_threads([&] {
      arguments.control = terminal.control(available_threads());
      status = command->run(arguments);
    });
  }
  if (!std::cout.flush()) throw InputError("cannot write to standard output");
  return status;
}

}  // namespace

const std::vector<Command>& commands() {
  const Flag out{"out", "DIR", "the result folder"};
  const Flag seeds{"seeds", "N|A-B", "seeds 0 to N - 1, or A to B"};
  const Flag set{"set", "KEY=VALUE", "override a key, as in scenario.drift=0; may repeat"};
  const Flag quiet{"quiet", "", "show no progress"};
  const Flag dry_run{"dry-run", "",
                     "print the plan and an estimate of its time, from a few seconds of trial runs"};
  const Flag no_report{"no-report", "", "write the tables, but no report or figures"};
  const Flag where{"where", "COLUMN=VALUE", "use only these rows; may repeat"};
  const Flag arms{"arms", "FILE", "the parameters of each arm_name, if the data lack them"};
  const Flag seed{"seed", "N", "of the random numbers (default: 0)"};
  static const std::vector<Command> table{
      {"run",
       "[CONFIG] --out DIR",
       "Run or resume a study, from a file or a shipped config",
       0,
       1,
       {out,
        seeds,
        set,
        {"shard", "I/N", "do every Nth run, from run I (I from 0)"},
        dry_run,
        no_report,
        quiet},
       command_run},
      {"list", "", "Name the scenarios, methods and shipped configs", 0, 0, {}, command_list},
      {"show", "NAME", "Print a shipped config to start from", 1, 1, {}, command_show},
      {"reproduce",
       "--out DIR [--full]",
       "Test the paper's findings, in one report",
       0,
       0,
       {out,
        {"full", "", "500 draws, and more worlds and seeds"},
        {"only", "STUDY", "run this study alone; may repeat"},
        seeds,
        set,
        dry_run,
        quiet},
       command_reproduce},
      {"report",
       "DIR... [--out DIR]",
       "Redraw a folder's report, or report on several together",
       1,
       100000,
       {{"out", "DIR", "write the report there, and leave the result folders untouched"},
        {"methods", "A,B,...", "show these labels, in this order; quote one with a comma as CSV does"},
        {"name", "LABEL=NAME", "show a method under another name; may repeat"},
        {"latex-name", "LABEL=NAME", "in the LaTeX tables, show a method as this LaTeX; may repeat"},
        {"baseline", "LABEL", "what gains are measured against (default: online_only)"},
        {"width", "INCHES", "of each figure (default: 3.4)"},
        {"font-size", "POINTS", "in the figures (default: 8)"}},
       command_report},
      {"explain",
       "DIR --method LABEL --seed N --out PAGE_DIR",
       "Draw one run round by round, to see why it lost",
       1,
       1,
       {{"method", "LABEL", "whose run to explain"},
        {"seed", "N", "which run to explain"},
        {"where", "COLUMN=VALUE", "pick the scenario, or the value of a swept key; may repeat"},
        {"out", "PAGE_DIR", "a new folder for the page and its tables"}},
       command_explain},
      {"merge",
       "DIR... --out DIR",
       "Join shards, and name the runs still missing",
       1,
       100000,
       {out, no_report},
       command_merge},
      {"compare",
       "BASELINE CANDIDATE",
       "The regression gate over two result folders",
       2,
       2,
       {{"margin", "M", "the loss of score to tolerate (default: each scenario's own)"},
        {"markdown", "FILE", "also write a table for a pull request"},
        {"junit", "FILE", "also write JUnit XML"},
        {"json", "FILE", "also write JSON"}},
       command_compare},
      {"fit",
       "PROBLEM DATA --out DIR",
       "Model your own observations, and say whether the simulator helps",
       2,
       2,
       {out, {"predict", "ARMS", "a CSV file of arms to predict"}, where, arms, seed},
       command_fit},
      {"suggest",
       "PROBLEM [DATA] --for SOURCE -n N",
       "Print the next batch of your own experiment as CSV",
       1,
       2,
       {{"for", "SOURCE", "online, offline, another of the problem's sources, or best"},
        {"method", "NAME",
         "whose model and search to use: adaptive, or auto (the default once there are both online and "
         "simulator results)"},
        {"count,n", "N", "how many arms"},
        {"pool", "FILE", "choose among the arms of this CSV file"},
        {"with-controls", "", "add the rows of the status quo, or of a simulator's anchors"},
        where,
        arms,
        seed},
       command_suggest},
      {"size",
       "PROBLEM DATA --rho2 R --online-noise S --target-mse M",
       "Say how many tests an accuracy needs, from offline data",
       2,
       2,
       {{"rho2", "R", "the squared correlation that you expect"},
        {"online-noise", "S", "an online test's standard error, over the metric's sd across arms"},
        {"target-mse", "M", "the error to reach, over the metric's variance across arms"},
        {"metric", "NAME", "the metric to size for (default: the objective)"},
        {"out", "DIR", "also write the table, a figure and a report there"},
        where,
        arms,
        seed},
       command_size},
      {"profile",
       "FILE... --out PROFILE",
       "Measure a feed from its logs, to build worlds like it",
       1,
       100000,
       {{"out", "PROFILE", "the YAML file to write"},
        {"column", "NAME=HEADER", "read a column from another header, as in like=is_like; may repeat"}},
       command_profile},
      {"log",
       "[CONFIG] --sessions N",
       "Print a recommender's own log under the status quo, as CSV",
       0,
       1,
       {{"sessions", "N", "how many sessions to log"},
        {"by", "UNIT", "a row for each impression (the default), or for each item"},
        set,
        seed},
       command_log},
  };
  return table;
}

int run_command(const std::vector<std::string>& arguments, const Extensions& extensions) {
  // While SIGCHLD is ignored, the system keeps no child's exit status.
  if (const auto previous = std::signal(SIGCHLD, SIG_DFL); previous != SIG_IGN)
    std::signal(SIGCHLD, previous);
  ExitStatus status = ExitStatus::kBadInput;
  try {
    status = dispatch(arguments, extensions);
  } catch (const InputError& error) {
    say(error.what());
  } catch (const std::system_error& error) {
    say(error.what());
  } catch (const std::exception& error) {
    say(fmt::format("internal error: {}", error.what()));
    status = ExitStatus::kInternalError;
  } catch (...) {
    say("internal error: an exception of unknown type");
    status = ExitStatus::kInternalError;
  }
  return static_cast<int>(status);
}

}  // namespace mtbo
