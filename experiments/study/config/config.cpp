#include "experiments/study/config/config.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "experiments/base/files.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

void write_out_name(Node& entry) {
  if (entry.kind != Node::Kind::kScalar) return;
  entry.items = {{Node::Kind::kScalar, entry.place, std::move(entry.text), "name"}};
  entry.text.clear();
  entry.kind = Node::Kind::kMap;
}

void write_out_short_forms(Node& config) {
  for (Node& item : config.items) {
    if (item.key == "scenario") write_out_name(item);
    if (item.kind == Node::Kind::kList && (item.key == "methods" || item.key == "scenarios")) {
      std::ranges::for_each(item.items, write_out_name);
    }
  }
}

std::string label_of(const Node& entry) {
  const Node* label = entry.find("label") != nullptr ? entry.find("label") : entry.find("name");
  return label == nullptr ? "" : label->text;
}

void set_below(Node& parent, const std::string& path, const Node& value) {
  const std::size_t dot = parent.key == "sweep" ? std::string::npos : path.find('.');
  if (parent.kind == Node::Kind::kList) {
    // The longest label that fits is chosen, since a label may hold dots.
    Node* entry = nullptr;
    std::vector<std::string> labels;
    for (Node& item : parent.items) {
      labels.push_back(label_of(item));
      const bool longer = entry == nullptr || labels.back().size() > label_of(*entry).size();
      if (longer && path.starts_with(labels.back() + ".")) entry = &item;
    }
    if (entry == nullptr) {
      value.refuse(fmt::format("expected {}.LABEL.KEY, but {} starts with no label; {}", parent.key,
                               excerpt(path), suggestion(path.substr(0, dot), labels)));
    }
    set_below(*entry, path.substr(label_of(*entry).size() + 1), value);
  } else if (parent.kind == Node::Kind::kScalar) {
    value.refuse(fmt::format("{} has no key {}", excerpt(parent.key), excerpt(path)));
  } else if (dot != std::string::npos) {
    Node& child = parent.at(path.substr(0, dot));
    if (child.kind == Node::Kind::kNull) child.place = value.place;
    set_below(child, path.substr(dot + 1), value);
  } else if (value.kind == Node::Kind::kNull) {
    parent.erase(path);
  } else {
    Node& child = parent.at(path);
    child = value;
    child.key = path;
  }
}

}  // namespace

std::string shipped_config(const std::string& name) {
  std::vector<std::string> names;
  for (const ShippedConfig& config : shipped_configs()) {
    if (config.name == name) return std::string(config.text);
    names.emplace_back(config.name);
  }
  throw InputError(fmt::format("{}: no such file or shipped config; {}", name, suggestion(name, names)));
}

Node parse_config(const std::string& text, const std::string& origin) {
  Node config = parse_yaml(text, origin);
  if (config.kind != Node::Kind::kMap) {
    config.refuse(config.kind == Node::Kind::kNull ? "the config is empty; `mtbo show default` prints one"
                                                   : "a config must be keys with values, as in 'seeds: 30'");
  }
  write_out_short_forms(config);
  return config;
}

Node load_config(const std::string& file_or_name) {
  return parse_config(config_text(file_or_name), file_or_name);
}

std::string config_text(const std::string& file_or_name) {
  // A result folder often bears its config's name.
  std::error_code ignored;
  const bool is_file =
      std::filesystem::exists(file_or_name, ignored) && !std::filesystem::is_directory(file_or_name, ignored);
  const bool is_path = file_or_name.find_first_of("./") != std::string::npos;
  return is_file || is_path ? read_file(file_or_name, limits::kConfigBytes) : shipped_config(file_or_name);
}

void set_key(Node& config, const std::string& path, const Node& value) {
  if (std::cmp_greater(std::ranges::count(path, '.'), limits::kNesting))
    value.refuse("the key is nested too deeply");
  if (path.starts_with("methods.") && config.find("methods") == nullptr) {
    config.at("methods").kind = Node::Kind::kList;
    config.at("methods").items = load_config("default").find("methods")->items;
  }
  if (path == "scenario") config.erase("scenarios");
  if (path == "scenarios") config.erase("scenario");
  const bool has_list = config.find("scenarios") != nullptr;
  if (has_list && (path.starts_with("scenario.") || path.starts_with("budget") || path == "seeds")) {
    const std::string own_path = path.starts_with("scenario.") ? path.substr(path.find('.') + 1) : path;
    for (Node& entry : config.at("scenarios").items) set_below(entry, own_path, value);
  } else {
    set_below(config, path, value);
  }
  write_out_short_forms(config);
}

void apply_setting(Node& config, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  const std::string path = trimmed(setting.substr(0, equals));
  if (equals == std::string::npos || path.empty() || trimmed(setting.substr(equals + 1)).empty() ||
      !is_utf8(path)) {
    throw InputError("--set needs KEY=VALUE, but got " + excerpt(setting));
  }
  set_key(config, path, parse_yaml(setting.substr(equals + 1), "--set " + path, false));
  if (const Node* sweep = config.find("sweep"); sweep != nullptr && sweep->find(path) != nullptr) {
    config.at("sweep").erase(path);
    if (sweep->items.empty()) config.erase("sweep");
  }
}

}  // namespace mtbo
