#include "experiments/base/yaml.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "experiments/base/limits.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

std::size_t bytes_of(const Node& node) {
  constexpr std::size_t kOverhead = 32;
  std::size_t bytes = kOverhead + node.key.size() + node.text.size();
  for (const Node& item : node.items) bytes += bytes_of(item);
  return bytes;
}

/// Builds the tree from the parser's events, since yaml-cpp's own tree accepts duplicate keys and has no
/// bound on aliases.
class Builder final : public YAML::EventHandler {
 public:
  Builder(std::string origin, bool numbered) : origin_(std::move(origin)), numbered_(numbered) {}

  [[nodiscard]] std::string place(const YAML::Mark& mark) const {
    return numbered_ ? fmt::format("{}:{}", origin_, std::max(mark.line, 0) + 1) : origin_;
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add_leaf({Node::Kind::kNull, place(mark)}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node{Node::Kind::kScalar, place(mark), value};
    node.is_quoted = tag == "!" || tag == "tag:yaml.org,2002:str";
    if (!is_utf8(value)) node.refuse("the text is not UTF-8; save the file as UTF-8");
    add_leaf(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchors_.contains(anchor)) throw InputError(place(mark) + ": an alias refers to what contains it");
    Node node = anchors_.at(anchor);
    node.place = place(mark);
    add_leaf(std::move(node), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open({Node::Kind::kList, place(mark)}, anchor);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open({Node::Kind::kMap, place(mark)}, anchor);
  }

  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  Node root;

 private:
  void count(const Node& node) {
    bytes_ += bytes_of(node);
    if (bytes_ > limits::kExpandedConfigBytes) {
      node.refuse("too many values: with aliases expanded they pass the limit of 2 MiB");
    }
  }

  void open(Node node, YAML::anchor_t anchor) {
    if (open_.size() == limits::kNesting) {
      node.refuse(fmt::format("nested deeper than the limit of {} levels", limits::kNesting));
    }
    count(node);
    open_.emplace_back(std::move(node), anchor);
  }

  void close() {
    auto [node, anchor] = std::move(open_.back());
    open_.pop_back();
    if (node.kind == Node::Kind::kMap) node.items = paired(std::move(node.items));
    add(std::move(node), anchor);
  }

  static std::vector<Node> paired(std::vector<Node> keys_and_values) {
    std::vector<Node> items;
    std::set<std::string> seen;
    for (std::size_t i = 0; i + 1 < keys_and_values.size(); i += 2) {
      const Node& key = keys_and_values[i];
      if (key.kind != Node::Kind::kScalar) key.refuse("a key must be plain text");
      if (!seen.insert(key.text).second) key.refuse("duplicate key " + excerpt(key.text));
      items.push_back(std::move(keys_and_values[i + 1]));
      items.back().key = key.text;
      items.back().place = key.place;
    }
    return merged(std::move(items));
  }

  // `<<` merges in the keys of other maps. The map's own keys take precedence, then those of earlier maps.
  static std::vector<Node> merged(std::vector<Node> items) {
    const auto found = std::ranges::find(items, "<<", &Node::key);
    if (found == items.end()) return items;
    const std::vector<Node> others = found->kind == Node::Kind::kList ? found->items : std::vector{*found};
    items.erase(found);
    std::set<std::string> keys;
    for (const Node& item : items) keys.insert(item.key);
    for (const Node& other : others) {
      if (other.kind != Node::Kind::kMap) other.refuse("'<<' merges maps, as in '<<: *defaults'");
      for (const Node& item : other.items) {
        if (keys.insert(item.key).second) items.push_back(item);
      }
    }
    return items;
  }

  void add_leaf(Node node, YAML::anchor_t anchor) {
    count(node);
    add(std::move(node), anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    if (!open_.empty()) {
      open_.back().first.items.push_back(std::move(node));
    } else if (root.place.empty()) {
      root = std::move(node);
    } else if (node.kind != Node::Kind::kNull) {
      node.refuse("a second YAML document starts here; give one");
    }
  }

  std::string origin_;
  bool numbered_;
  std::size_t bytes_ = 0;
  std::vector<std::pair<Node, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, Node> anchors_;
};

// Reports indentation by tabs, since yaml-cpp blames what follows the tab, or takes it for text.
void refuse_tabs(const std::string& text, const std::string& origin) {
  std::istringstream lines(text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::size_t start = line.find_first_not_of(" \t\r");
    if (start != std::string::npos && line[start] != '#' && line.find('\t') < start)
      throw InputError(fmt::format(
          "{}:{}: broken YAML: this line is indented with a tab, and YAML needs spaces", origin, number));
  }
}

}  // namespace

const Node* Node::find(const std::string& name) const {
  const auto found = std::ranges::find(items, name, &Node::key);
  return kind != Kind::kMap || found == items.end() ? nullptr : &*found;
}

Node& Node::at(const std::string& name) {
  if (kind == Kind::kNull) kind = Kind::kMap;
  if (kind != Kind::kMap) refuse("expected keys with values, but found " + excerpt(flow()));
  const auto found = std::ranges::find(items, name, &Node::key);
  return found != items.end() ? *found : items.emplace_back(Node{.place = place, .key = name});
}

void Node::erase(const std::string& name) {
  std::erase_if(items, [&](const Node& item) { return item.key == name; });
}

std::string Node::flow() const {
  if (kind == Kind::kNull) return "null";
  if (kind == Kind::kScalar) return text;
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const Node& item : items) parts.push_back((kind == Kind::kMap ? item.key + ": " : "") + item.flow());
  return kind == Kind::kMap ? "{" + joined(parts) + "}" : "[" + joined(parts) + "]";
}

void Node::refuse(const std::string& reason) const { throw InputError(place + ": " + reason); }

Node parse_yaml(const std::string& text, const std::string& origin, bool numbered) {
  Builder builder(origin, numbered);
  // yaml-cpp scans a whole flow collection before its first event, at some 400 bytes a bracket.
  if (std::ranges::count_if(text, [](char letter) { return letter == '[' || letter == '{'; }) > 65536) {
    throw InputError(origin + ": too many lists and maps, or nested deeper than the limit");
  }
  // Without the mark that ends a document, yaml-cpp lets an unclosed quote run to the end of the file.
  std::istringstream stream(text + "\n...\n");
  try {
    YAML::Parser parser(stream);
    // A stray comma makes yaml-cpp report empty documents without end.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == 2) throw InputError(origin + ": broken YAML: stray text after the document");
    }
  } catch (const YAML::Exception& error) {
    refuse_tabs(text, origin);
    throw InputError(fmt::format("{}: broken YAML: {}", builder.place(error.mark), on_one_line(error.msg)));
  }
  if (!text.starts_with('{') &&
      (text.find("\n\t- ") != std::string::npos || builder.root.flow().find('\t') != std::string::npos))
    refuse_tabs(text, origin);
  if (builder.root.place.empty()) builder.root.place = origin;
  return builder.root;
}

}  // namespace mtbo
