#pragma once

#include <vector>

#include "experiments/base/json.h"
#include "experiments/base/yaml.h"
#include "mtbo/table.h"

namespace mtbo {

/// This is the full grid of a config's `sweep`, in which the last key moves fastest. Without a sweep it has
/// one point.
class Sweep {
 public:
  /// Throws InputError if the config's `sweep` is invalid.
  explicit Sweep(Node config);

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] Texts keys() const;
  [[nodiscard]] Texts values_at(int point) const;
  [[nodiscard]] Node config_at(int point) const;
  [[nodiscard]] Json as_json() const;

 private:
  [[nodiscard]] std::vector<const Node*> nodes_at(int point) const;

  Node config_;
  std::vector<Node> axes_;
  int size_ = 1;
};

}  // namespace mtbo
