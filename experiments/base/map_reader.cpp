#include "experiments/base/map_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/base/files.h"
#include "experiments/base/json.h"
#include "experiments/base/limits.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

[[noreturn]] void expected(const Node& node, const std::string& key, const std::string& what) {
  node.refuse(fmt::format("{} must be {}, but is {}", key, what,
                          node.kind == Node::Kind::kNull ? "empty" : excerpt(node.flow())));
}

std::optional<bool> flag_in(const std::string& text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes") return true;
  return word == "false" || word == "no" ? std::optional(false) : std::nullopt;
}

double number_of(const Node& node, const std::string& key, Range range, bool whole) {
  const auto value = parse_number(node.text);
  if (!value || (whole && *value != std::floor(*value))) {
    expected(node, key, whole ? "a whole number" : "a finite number");
  }
  if (*value < range.lowest || *value > range.highest) {
    expected(node, key, fmt::format("within its limits, from {} to {}", range.lowest, range.highest));
  }
  return *value;
}

}  // namespace

MapReader::MapReader(Node node, std::string subject, int simulator)
    : node_(std::move(node)), subject_(std::move(subject)), simulator_(simulator) {
  if (node_.kind != Node::Kind::kMap && node_.kind != Node::Kind::kNull) {
    expected(node_, subject_, "keys with values, as in 'key: value'");
  }
}

const Node* MapReader::node(const std::string& key) {
  if (std::ranges::find(declared_, key) == declared_.end()) declared_.push_back(key);
  return node_.find(key);
}

std::optional<double> MapReader::optional_number(const std::string& key, Range range) {
  const Node* given = node(key);
  if (given == nullptr) return std::nullopt;
  return note(key, number_of(*given, key, range, false), false);
}

double MapReader::number(const std::string& key, double fallback, Range range) {
  const double value = optional_number(key, range).value_or(fallback);
  return note(key, value, value == fallback);
}

int MapReader::integer(const std::string& key, int fallback, Range range) {
  const Node* given = node(key);
  const int value = given == nullptr ? fallback : static_cast<int>(number_of(*given, key, range, true));
  return note(key, value, value == fallback);
}

bool MapReader::flag(const std::string& key, bool fallback) {
  const Node* given = node(key);
  const std::optional<bool> value = given == nullptr ? fallback : flag_in(given->text);
  if (!value) expected(*given, key, "true or false");
  return note(key, *value, *value == fallback);
}

std::optional<bool> MapReader::optional_flag(const std::string& key) {
  return node(key) == nullptr ? std::nullopt : std::optional(note(key, flag(key, false), false));
}

std::string MapReader::choice(const std::string& key, const std::string& fallback,
                              const std::vector<std::string>& choices) {
  const Node* given = node(key);
  const std::string value = given == nullptr ? fallback : lower_case(given->text);
  const auto found = std::ranges::find(choices, lower_case(value), lower_case);
  if (found == choices.end()) {
    refuse(key, fmt::format("unknown value {}; {}", excerpt(given == nullptr ? value : given->flow()),
                            suggestion(value, choices)));
  }
  return note(key, *found, lower_case(*found) == lower_case(fallback));
}

std::vector<Node> MapReader::list(const std::string& key, std::size_t most) {
  const Node* given = node(key);
  if (given == nullptr) return {};
  if (given->kind != Node::Kind::kList) expected(*given, key, "a list, as in [a, b]");
  if (given->items.size() > most) refuse(key, fmt::format("more than the limit of {} entries", most));
  return given->items;
}

std::vector<std::string> MapReader::texts(const std::string& key) {
  std::vector<std::string> values;
  for (const Node& item : list(key, 1000)) {
    if (item.kind != Node::Kind::kScalar) expected(item, "each entry of " + key, "text");
    values.push_back(item.text);
  }
  return note(key, values, values.empty());
}

std::vector<NamedText> MapReader::named_texts(const std::string& key) {
  const Node* given = node(key);
  if (given == nullptr) return {};
  if (given->kind == Node::Kind::kScalar) expected(*given, key, "keys with values, or a list");
  std::vector<NamedText> entries;
  Json noted;
  for (const Node& item : given->items) {
    const bool only_looks_typed = item.is_quoted && (parse_number(item.text) || flag_in(item.text));
    entries.push_back({item.key, item.flow(), only_looks_typed});
    noted[item.key] = only_looks_typed ? Json(item.text).dump() : item.flow();
  }
  if (given->kind == Node::Kind::kList) {
    static_cast<void>(texts(key));
  } else if (!entries.empty()) {
    note_nested(key, noted.dump());
  }
  return entries;
}

std::string MapReader::text(const std::string& key, const std::string& fallback) {
  const Node* given = node(key);
  if (given != nullptr && given->kind != Node::Kind::kScalar) expected(*given, key, "text");
  return note(key, given == nullptr ? fallback : given->text,
              given == nullptr || (given->text.empty() && fallback.empty()));
}

std::vector<int> MapReader::integers(const std::string& key, const std::vector<int>& fallback, Range range) {
  std::vector<int> values = node(key) == nullptr ? fallback : std::vector<int>();
  for (const Node& item : list(key, 100)) {
    const int value = static_cast<int>(number_of(item, "each entry of " + key, range, true));
    if (std::ranges::count(values, value) > 0) refuse(key, fmt::format("{} is there twice", value));
    values.push_back(value);
  }
  if (values.empty()) refuse(key, "the list is empty");
  return note(key, values, values == fallback);
}

std::string MapReader::name(const std::string& key, const std::optional<std::string>& fallback) {
  const Node* given = node(key);
  if (given == nullptr && !fallback) node_.refuse(fmt::format("{} needs the key '{}'", subject_, key));
  if (given == nullptr) return *fallback;
  if (trimmed(given->text).empty() || given->text.size() > limits::kLabelBytes ||
      given->text != on_one_line(given->text)) {
    expected(*given, key, fmt::format("text on one line, within the limit of {} bytes", limits::kLabelBytes));
  }
  return given->text;
}

void MapReader::refuse(const std::string& key, const std::string& reason) const {
  const Node* given = node_.find(key);
  (given == nullptr ? node_ : *given).refuse(key + ": " + reason);
}

void MapReader::warn(const std::string& key, const std::string& reason) {
  const Node* given = node_.find(key);
  warnings_.push_back(fmt::format("{}: {}: {}", (given == nullptr ? node_ : *given).place, key, reason));
}

void MapReader::exempt(const std::string& key) { exempt_.push_back(key); }

void MapReader::input_file(const std::string& path) {
  input_files_[fmt::format("file {}", input_files_.size() + 1)] = path;
}

void MapReader::program_file(const std::string& name, const std::string& path) {
  program_files_.emplace(name, path);
}

void MapReader::program_text(const std::string& name, const std::string& code) {
  program_digests_[name] = digest_of(code);
}

Settings MapReader::finish() const {
  for (const Node& item : node_.items) {
    if (std::ranges::find(declared_, item.key) == declared_.end()) {
      item.refuse(fmt::format("unknown key {} in {}; {}", excerpt(item.key), subject_,
                              suggestion(item.key, declared_)));
    }
  }
  Settings settings = settings_;
  for (Setting& setting : settings.entries)
    setting.affects_results = std::ranges::count(exempt_, setting.key) == 0;
  return settings;
}

}  // namespace mtbo
