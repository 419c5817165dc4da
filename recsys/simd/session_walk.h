#pragma once

#include "recsys/engagement.h"
#include "recsys/mechanisms.h"
#include "recsys/simd/ranker.h"

namespace mtbo::recsys {
MTBO_BEGIN_WIDE

/// Holds the engagement that remains after elasticity and habit, which act on the change from the status quo.
struct Outcome {
  PerEvent<Lanes> events;
  /// The steady-state probability of coming back.
  Lanes retention;
};

/// Takes one block of users down their slates. It works with expectations, so nothing is sampled.
class SessionWalk {
 public:
  SessionWalk(const LogitBlend& blend, const Dynamics& dynamics);

  /// Computes the users' responses to the block that `ranker` has loaded.
  void load(const Ranker& ranker);
  [[nodiscard]] Engagement walk(const Slates& slates) const;

 private:
  /// Holds one user's response to one candidate, which no policy changes. The fields are stored together
  /// because each lane gathers a different candidate.
  struct alignas(32) Response {
    PerEvent<float> probabilities;
    /// This share of the user's attention is left after the candidate.
    float persistence;
    float satisfaction;
  };
  using Responses = LanesOf<Response>;

  /// Returns the share of interest that satiation leaves for each position.
  [[nodiscard]] std::array<Lanes, kSlateSize> interest_in(const Slates& slates) const;

  LogitBlend blend_;
  Dynamics dynamics_;
  std::vector<LanesOf<int>> tags_;
  std::vector<Responses> responses_;
};

Outcome settle(const Engagement& engagement, const Engagement& status_quo, const Dynamics& dynamics);

MTBO_END_WIDE
}  // namespace mtbo::recsys
