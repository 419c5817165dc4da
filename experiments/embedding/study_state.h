#pragma once

/// This header is private to the layer.

#include "experiments/embedding/study.h"
#include "experiments/study/runner.h"

namespace mtbo::embedding {

struct HostedStudy::State {
  State(const Node& config, const Host& own_host);

  /// Returns the worlds, with those of the key's cell built.
  const Worlds& built_for(const Key& key) {
    worlds.build(std::get<0>(key));
    return worlds;
  }
  [[nodiscard]] const Scenario& first_world() const { return worlds.of({}); }

  const Host& host;
  Plan plan;
  Worlds worlds{plan};
  RunOptions options;
  std::optional<Session> session;
  std::optional<OpenStudy> study;
};

/// Returns the host's scenarios, its loop and its way to run classes. They must not outlive the host.
Extensions extensions_of(const Host& host);

/// Returns the protocol's first message, which says all that a method may know.
std::string start_message(const Scenario::Description& description, const Budget& budget, int seed);

}  // namespace mtbo::embedding
