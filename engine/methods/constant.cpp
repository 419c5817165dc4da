// This method is a control for a suite of worlds. If one fixed arm does well in all of them, they pose the
// same problem.
#include <algorithm>
#include <charconv>
#include <utility>

#include "engine/methods/method_table.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

double value_of(const Parameter& parameter, const std::string& text) {
  const auto label = std::ranges::find(parameter.labels, text);
  if (label != parameter.labels.end()) return static_cast<double>(label - parameter.labels.begin());
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (!parameter.labels.empty() || error != std::errc() || end != text.data() + text.size())
    throw InputError("parameters: '" + text + "' is no value of " + parameter.name);
  return value;
}

Point arm_of(const Problem& problem, const std::vector<NamedText>& given) {
  if (given.empty()) return problem.from_unit(Point(problem.dimensions(), 0.5));
  if (std::ssize(given) != problem.dimensions()) {
    throw InputError("parameters: " + std::to_string(given.size()) + " values for " +
                     std::to_string(problem.dimensions()) + " parameters");
  }
  Point arm;
  for (const Parameter& parameter : problem.parameters) {
    const auto entry = given[0].name.empty() ? given.begin() + std::ssize(arm)
                                             : std::ranges::find(given, parameter.name, &NamedText::name);
    if (entry == given.end()) throw InputError("parameters: there is no value for " + parameter.name);
    arm.push_back(value_of(parameter, entry->text));
  }
  return arm;
}

class Constant final : public Method {
 public:
  explicit Constant(Point arm) : arm_(std::move(arm)) {}

  void tell(const std::vector<Observation>& observations) override {
    if (has_asked_ && !name_ && !observations.empty()) name_ = observations.back().arm_name;
  }
  std::vector<Point> ask(const Request& request) override {
    if (request.source == Source::kOffline || std::exchange(has_asked_, true)) return {};
    return {arm_};
  }
  Recommendation recommend() override { return {name_, {}}; }

 private:
  Point arm_;
  bool has_asked_ = false;
  std::optional<std::string> name_;
};

}  // namespace

MethodFactory configure_constant(OptionReader& reader) {
  return [given = reader.named_texts("parameters")](const MethodContext& context) {
    return std::make_unique<Constant>(arm_of(context.problem, given));
  };
}

}  // namespace mtbo
