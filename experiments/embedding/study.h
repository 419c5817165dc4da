#pragma once

#include <tuple>

#include "experiments/embedding/host.h"
#include "mtbo/results.h"

namespace mtbo::embedding {

/// A cell, a method and a seed name a run.
using Key = std::tuple<int, int, int>;
/// The first flag says that the code's source is unchanged, and the second that all else on record is too.
using RunToRepeat = std::tuple<Key, bool, bool>;

/// Returns the text of a config file, or else of the shipped config of that name.
std::string read_config(const std::string& file_or_name);

// A record is the encoded outcome of one run, which can be sent to another process.
std::string record_of_failure(int round, const std::string& cause);
bool is_failure(const std::string& record);
bool have_same_results(const std::string& first_record, const std::string& second_record);

/// This is a run under a cost budget whose loop the user keeps. It must not outlive its study.
class Loop {
 public:
  virtual ~Loop() = default;

  [[nodiscard]] virtual const Problem& problem() const = 0;
  /// Returns the protocol's `start` message.
  [[nodiscard]] virtual std::string introduce(int seed) const = 0;
  /// Returns a `tell` message with the observations from number `first` on.
  [[nodiscard]] virtual std::string observations(std::size_t first) const = 0;
  [[nodiscard]] virtual double remaining() const = 0;
  virtual void test(const Rows& arms, const std::string& source) = 0;
  virtual void recommend(const Texts& arm_names) = 0;
  [[nodiscard]] virtual std::string record() const = 0;
};

/// This is a checked config with its worlds. The host schedules the runs of its own classes and loops, and
/// the library does the others. A study takes the steps `open`, `begin`, `work` and `finish`, in that order.
class HostedStudy {
 public:
  /// Each setting is "KEY=VALUE". The host must outlive this object.
  HostedStudy(const std::string& config, const std::string& origin, const Texts& settings, const Host& host);

  [[nodiscard]] std::size_t num_runs() const;
  [[nodiscard]] std::string title(int cell) const;
  /// Returns for each cell its label, its cost budget or 0, and what its schedule of rounds would cost.
  [[nodiscard]] std::vector<std::tuple<std::string, double, double>> costs() const;
  /// Returns the best known score of each world of a cell. Passing them to `give_best_scores` in another
  /// process saves that process the search.
  [[nodiscard]] std::vector<double> best_scores(int cell) const;
  void give_best_scores(int cell, std::vector<double> scores);

  /// Returns the stored runs that the host must repeat and pass to `check`. Without a folder, the results
  /// stay in memory.
  std::vector<RunToRepeat> open(const std::string& folder, const Control& control);
  /// Returns whether any run is still to be done. It is valid between `open` and `begin`.
  [[nodiscard]] bool has_pending() const;
  void check(const Key& key, const std::string& record);
  /// Returns the runs that the host must do and pass to `store`.
  std::vector<Key> begin();
  /// Does a run on the calling thread alone, where a debugger works, and returns its record. A failure is
  /// thrown unless the host keeps going.
  std::string execute(const Key& key);
  std::unique_ptr<Loop> begin_loop(const Key& key);
  void store(const Key& key, const std::string& record);
  /// Does the library's own runs.
  void work();
  Results finish();

  // The functions below explore the study's first world, which `describe` builds.

  /// Returns the protocol's `start` message, and the names of all metrics.
  std::pair<std::string, Texts> describe();
  [[nodiscard]] const Problem& problem() const;
  [[nodiscard]] std::size_t num_metrics() const;
  [[nodiscard]] std::optional<Point> status_quo() const;
  /// Returns the best score, and the correlation of the simulator with the truth.
  std::pair<double, double> survey();
  /// Returns the noiseless metrics of each arm.
  [[nodiscard]] Rows truth(const Rows& arms, const std::string& source) const;
  std::vector<double> score(const Rows& arms);
  /// Returns a `tell` message with noisy results.
  [[nodiscard]] std::string test(const Rows& arms, const std::string& source, int seed) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace mtbo::embedding
