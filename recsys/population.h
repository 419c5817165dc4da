#pragma once

#include <array>
#include <optional>
#include <vector>

#include "mtbo/random_stream.h"
#include "recsys/event_matrix.h"

namespace mtbo::recsys {

inline constexpr int kTasteDimensions = 8;
inline constexpr int kSlateSize = 10;
/// A session normally uses only this many candidates. The rest serve windows with more inventory.
inline constexpr int kUsualCandidates = 60;
inline constexpr int kMaxCandidates = 96;

using Taste = std::array<double, kTasteDimensions>;

/// The coefficients of one event's true logit.
struct Behaviour {
  double base, affinity, quality, freshness, tie, provocativeness, length, bait;
  std::array<double, kNumTypes> type;
};

// clang-format off
inline constexpr PerEvent<Behaviour> kBehaviour{{
    {-2.4,  .5,  .1, .3,   0,  .2, -.1,  .4, {-.2, -.2,  .8, -.4}},
    {-2.6,  .4,  .3, .4,  .7, -.2, -.2,   0, { .6, -.2, -.5,   0}},
    {-4.4,  .2,   0, .6, 1.2,  .2,  .1,  .5, {  0, -.4, -.3,  .6}},
    {-4.6,  .3,  .3, .5, -.5,  .1,   0,  .4, {-.1,  .3,  .5, -.5}},
    {-2.4,  .4,  .4,  0, -.3, -.1,  .4, -.3, {-.5,  .9,   0, -.3}},
    {-4.6, -.4, -.3,  0, -.5,   0,  .1,  .8, {-.2,  .2,  .2,   0}}}};
// clang-format on

/// A user's level for an event is added to its logit for every item. Models know it, and the ranker ignores
/// it.
struct Levels {
  PerEvent<double> sds{};
  /// This turns independent standard normal values into a user's levels.
  EventMatrix mixing{};
};

struct PopulationOptions {
  int num_items = 2000;
  int num_topics = 12;
  /// Each coordinate of an item's vector has this sd around its topic's centre, before normalizing.
  double topic_spread = 0.2;
  std::array<double, kNumTypes> type_shares{0.3, 0.25, 0.25, 0.2};
  /// An item's hidden appeal for each event has this sd, in logits.
  double appeal_spread = 0.5;
  /// Bait is max(0, 0.8 provocativeness + 0.6 noise + this).
  std::array<double, kNumTypes> bait_by_type{-0.3, 0, 0.2, -0.3};
  /// The second user trait moves each event's propensity by this factor. The first moves all events alike.
  PerEvent<double> sociability{0, 1, 1, 0, -1, 0};
  PerEvent<Behaviour> behaviour = kBehaviour;

  // Only a profile changes the members below.
  /// If this is empty, all topics are equally common.
  std::vector<double> topic_shares{};
  /// The topic decides this share of the variance of an item's attributes and appeal.
  double topic_effect = 0;
  /// This correlates an item's appeals.
  EventMatrix appeal_mixing = kIdentity;
  /// If users have levels, they have no propensities.
  std::optional<Levels> levels{};
};

struct Item {
  int topic = 0;
  int type = 0;
  Taste vector{};
  double quality = 0;
  double provocativeness = 0;
  double length = 0;
  double age = 0;
  /// Freshness is exp(-age).
  double freshness = 0;
  /// Appeal and bait are hidden from the event models.
  PerEvent<double> appeal{};
  double bait = 0;
};

struct Candidate {
  int item = 0;
  double affinity = 0;
  /// The strength of the user's tie to the author, from 0 to 1.
  double tie = 0;
};

/// A session also stands for its user, since each user has exactly one.
struct Session {
  std::array<double, 2> traits{};
  PerEvent<double> propensities{};
  PerEvent<double> levels{};
  std::array<Candidate, kMaxCandidates> candidates{};
};

std::vector<Item> draw_items(const PopulationOptions& options, RandomStream random);
/// Returns a session in which only the first `candidates` candidates are filled in.
Session draw_session(const PopulationOptions& options, const std::vector<Item>& items, int candidates,
                     RandomStream random);

/// Returns how much attention a candidate costs, relative to an ordinary one.
double fatigue_of(const Candidate& candidate, const Item& item);

/// The logits leave out the user's levels.
PerEvent<double> true_logits(const PopulationOptions& options, const Session& session,
                             const Candidate& candidate, const Item& item);

}  // namespace mtbo::recsys
