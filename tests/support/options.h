#pragma once

#include <map>
#include <string>
#include <utility>

#include "mtbo/errors.h"
#include "mtbo/option_reader.h"

namespace mtbo::testing {

using Options = std::map<std::string, std::string>;

/// Options from a map, without the checks of the config reader.
class PlainOptions final : public OptionReader {
 public:
  explicit PlainOptions(Options options) : options_(std::move(options)) {}

  double number(const std::string& key, double fallback, Range range) override {
    return optional_number(key, range).value_or(fallback);
  }
  std::optional<double> optional_number(const std::string& key, Range /*range*/) override {
    return options_.contains(key) ? std::optional(std::stod(options_[key])) : std::nullopt;
  }
  int integer(const std::string& key, int fallback, Range range) override {
    return static_cast<int>(number(key, fallback, range));
  }
  bool flag(const std::string& key, bool fallback) override {
    return options_.contains(key) ? options_[key] == "true" : fallback;
  }
  std::string choice(const std::string& key, const std::string& fallback,
                     const std::vector<std::string>& /*choices*/) override {
    return options_.contains(key) ? options_[key] : fallback;
  }
  std::vector<std::string> texts(const std::string& /*key*/) override { return {}; }
  [[noreturn]] void refuse(const std::string& key, const std::string& reason) const override {
    throw InputError(key + " " + reason);
  }

 private:
  Options options_;
};

/// What a method's or a scenario's configure function makes of the options.
template <typename Configure>
auto configured(const Configure& configure, Options options = {}) {
  PlainOptions reader(std::move(options));
  return configure(reader);
}

}  // namespace mtbo::testing
