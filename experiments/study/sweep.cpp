#include "experiments/study/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "experiments/base/limits.h"
#include "experiments/base/text.h"
#include "experiments/study/config/config.h"

namespace mtbo {
namespace {

std::string spelling_of(const Node& value) {
  return value.kind == Node::Kind::kScalar ? value.text : value.flow();
}

Json to_json(const Node& node) {
  if (node.kind == Node::Kind::kScalar) {
    const auto number = parse_number(node.text);
    // A whole number keeps its spelling, by which the tables name its cell.
    if (number && std::abs(*number) < 1e15 && node.text.find_first_of(".eE") == std::string::npos)
      return static_cast<std::int64_t>(*number);
    return number ? Json(*number) : Json(node.text);
  }
  Json result;
  for (const Node& item : node.items) {
    (node.kind == Node::Kind::kMap ? result[item.key] : result.emplace_back()) = to_json(item);
  }
  return result;
}

void check_axis(const Node& axis) {
  const std::string last = axis.key.substr(axis.key.rfind('.') + 1);
  for (const char* fixed : {"study", "sweep", "seeds", "label", "methods", "scenarios"}) {
    if (last == fixed) axis.refuse(fmt::format("{} cannot be swept", excerpt(axis.key)));
  }
  if (axis.key == "scenario")
    axis.refuse("'scenario' cannot be swept; sweep 'scenario.name', or list 'scenarios'");
  if (axis.kind != Node::Kind::kList || axis.items.empty()) {
    axis.refuse(
        fmt::format("the sweep of {} needs a list that is not empty, as in [0, 1]", excerpt(axis.key)));
  }
  std::set<std::string> seen;
  for (const Node& value : axis.items) {
    if (!seen.insert(to_json(value).dump()).second) {
      value.refuse(
          fmt::format("the sweep of {} has {} twice", excerpt(axis.key), excerpt(spelling_of(value))));
    }
  }
}

}  // namespace

Sweep::Sweep(Node config) : config_(std::move(config)) {
  const Node* sweep = config_.find("sweep");
  if (sweep == nullptr) return;
  if (sweep->kind != Node::Kind::kMap || sweep->items.empty()) {
    sweep->refuse("the sweep is empty or no map; give keys with lists, as in 'scenario.drift: [0, 1]'");
  }
  axes_ = sweep->items;
  for (const Node& axis : axes_) {
    check_axis(axis);
    if (size_ * axis.items.size() > limits::kCells) {
      axis.refuse(fmt::format("the sweep has more points than the limit of {}", limits::kCells));
    }
    size_ *= static_cast<int>(axis.items.size());
  }
  config_.erase("sweep");
}

Texts Sweep::keys() const {
  Texts keys;
  for (const Node& axis : axes_) keys.push_back(axis.key);
  return keys;
}

std::vector<const Node*> Sweep::nodes_at(int point) const {
  std::vector<const Node*> nodes(axes_.size());
  for (std::size_t axis = axes_.size(); axis-- > 0;) {
    const int length = static_cast<int>(axes_[axis].items.size());
    nodes[axis] = &axes_[axis].items[point % length];
    point /= length;
  }
  return nodes;
}

Texts Sweep::values_at(int point) const {
  Texts values;
  for (const Node* value : nodes_at(point)) values.push_back(spelling_of(*value));
  return values;
}

Node Sweep::config_at(int point) const {
  Node config = config_;
  const std::vector<const Node*> values = nodes_at(point);
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) set_key(config, axes_[axis].key, *values[axis]);
  return config;
}

Json Sweep::as_json() const { return to_json({.kind = Node::Kind::kMap, .items = axes_}); }

}  // namespace mtbo
