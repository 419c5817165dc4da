#pragma once

#include <vector>

#include "recsys/audience.h"
#include "recsys/event_model.h"
#include "recsys/lanes.h"
#include "recsys/population.h"

namespace mtbo::recsys {

struct PlatformOptions {
  int seed = 0;
  int users = 4096;
  int training_sessions = 10000;
  PopulationOptions population{};
  /// Each event has this weight in the objective, which is metric 0.
  PerEvent<float> objective = kMetrics[0].weights;
  /// With a profile, the population is adjusted until the status quo's log has the profile's figures.
  std::optional<Profile> profile{};
};

using Slate = std::array<Candidate, kSlateSize>;

/// Holds the candidate at one index, for each session of a block.
struct CandidateLanes {
  PerEvent<Lanes> true_logits;
  PerEvent<Lanes> fitted_logits;
  Lanes age, freshness, affinity, length;
  /// Fatigue is how much attention the item costs, and satisfaction is how much it pleases.
  Lanes fatigue, satisfaction;
  LanesOf<int> tags;
};

struct SessionBlock {
  std::array<CandidateLanes, kMaxCandidates> candidates;
  std::array<Lanes, 2> traits;
  PerEvent<Lanes> levels;
  /// This is 1 in the lanes that hold a user, and 0 past the last user.
  Lanes present;
};

/// A population, and event models trained on its logs. It does not depend on the mechanisms, so a
/// sweep over them shares one. Immutable, and the same for any number of threads.
class Platform {
 public:
  explicit Platform(const PlatformOptions& options);

  [[nodiscard]] const PlatformOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  /// Returns a user's session, which is drawn again on each call, since only the blocks are stored.
  [[nodiscard]] Session session(int user) const;
  [[nodiscard]] const PerEvent<EventModel>& models() const { return models_; }
  /// Returns the mean of each event's true probability over the training candidates.
  [[nodiscard]] const PerEvent<double>& mean_probabilities() const { return mean_probabilities_; }
  [[nodiscard]] const std::vector<SessionBlock>& blocks() const { return blocks_; }

  /// Only a profiled world has an audience.
  [[nodiscard]] const std::optional<Audience>& audience() const { return audience_; }
  /// Returns what the status quo shows, when it gives the trained models a weight of `model_error`.
  [[nodiscard]] Slate usual_slate(const Session& session, double model_error) const;

 private:
  void train();
  void measure_mean_probabilities(const std::vector<Session>& sessions);
  void learn_from(std::vector<Impression> log, RandomStream random);
  void store(int user, SessionBlock& block) const;

  PlatformOptions options_;
  RandomStream random_;
  std::vector<Item> items_;
  PerEvent<double> mean_probabilities_{};
  PerEvent<EventModel> models_;
  std::optional<Audience> audience_;
  std::vector<SessionBlock> blocks_;
};

}  // namespace mtbo::recsys
