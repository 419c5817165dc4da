#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "mtbo/control.h"
#include "mtbo/errors.h"
#include "mtbo/extensions.h"
#include "mtbo/results.h"

/// These functions run studies and manage their result folders. Bad input throws InputError, and a file that
/// cannot be written std::system_error; finished runs are kept in both cases.
namespace mtbo {

/// A study is a config, with the keys of docs/reference.md, and the extensions that it may name.
class Study {
 public:
  struct State;

  /// Loads the file of that name, or else the shipped config.
  static Study load(const std::string& file_or_name, const Extensions& extensions = {});
  /// Parses YAML or JSON. `origin` names the text in messages.
  static Study parse(const std::string& text, const Extensions& extensions = {},
                     const std::string& origin = "the config");

  /// Changes a key as `--set KEY=VALUE` does. The value is YAML.
  Study& set(const std::string& key, const std::string& value);
  /// Checks the whole config, and builds no world.
  void validate() const;

  [[nodiscard]] const State& state() const { return *state_; }

 private:
  explicit Study(State state);

  std::shared_ptr<const State> state_;
};

struct RunOptions {
  /// Runs are saved in this folder as they end, and are resumed from it. Without a folder they stay in
  /// memory.
  std::filesystem::path folder{};
  /// A shard does every `num_shards`th run, starting with run number `shard`.
  int shard = 0;
  int num_shards = 1;
  Control control{};

  void validate() const;
};

/// Does the runs that are missing or have failed. A method's exception fails its run alone. A folder with
/// results of other settings, or of code that gives other numbers, is refused before anything is written.
Results run(const Study& study, const RunOptions& options = {});

/// Reads a result folder of any release, and changes nothing in it.
Results load_results(const std::filesystem::path& folder, const Control& control = {});

/// Reads a result folder, and brings its tables up to date with its runs.
Results refresh(const std::filesystem::path& folder, const Control& control = {});

/// Adds the runs of shards of one study to `folder`, which may be new. This also saves results from memory.
/// Where other builds made them, one run of each method is repeated, which may need the `extensions`.
Results merge(const std::vector<Results>& shards, const std::filesystem::path& folder,
              const Extensions& extensions = {}, const Control& control = {});

/// Writes report.html and figures/ into `folder`. Warns and returns false if gnuplot drew no figures.
bool draw_report(const Results& results, const std::filesystem::path& folder, const Control& control = {});

}  // namespace mtbo
