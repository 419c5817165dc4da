#include "experiments/cli/arguments.h"

#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <cmath>
#include <sstream>

#include "experiments/base/files.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

namespace options = boost::program_options;

options::options_description describe(const Command& command) {
  std::vector<Flag> flags = command.flags;
  flags.push_back({"threads", "N", "the most cores to keep busy (default: all)"});
  flags.push_back({"help,h", "", "print this help"});
  options::options_description description("Options", 100);
  for (const Flag& flag : flags) {
    if (flag.value.empty()) {
      description.add_options()(flag.name.c_str(), flag.help.c_str());
    } else {
      description.add_options()(flag.name.c_str(), options::value<std::string>()->value_name(flag.value),
                                flag.help.c_str());
    }
  }
  return description;
}

}  // namespace

const std::string& Arguments::text(const std::string& flag) const {
  if (!has(flag)) throw InputError(fmt::format("--{} is required", flag));
  if (flags.at(flag).size() > 1) throw InputError(fmt::format("--{} is given more than once", flag));
  if (flags.at(flag).at(0).empty()) throw InputError(fmt::format("--{} is empty", flag));
  return flags.at(flag)[0];
}

double Arguments::number(const std::string& flag, Range range) const {
  const std::optional<double> value = parse_number(text(flag));
  if (!value || *value < range.lowest || *value > range.highest) {
    throw InputError(fmt::format("--{} must be a number within its limits, from {} to {}, but is {}", flag,
                                 range.lowest, range.highest, excerpt(text(flag))));
  }
  return *value;
}

int Arguments::integer(const std::string& flag, Range range, std::optional<int> fallback) const {
  if (fallback && !has(flag)) return *fallback;
  const double value = number(flag, range);
  if (value != std::floor(value))
    throw InputError(fmt::format("--{} must be a whole number, but is {}", flag, value));
  return static_cast<int>(value);
}

Arguments parse_arguments(const Command& command, const Texts& words, const Extensions& extensions) {
  const options::options_description description = describe(command);
  Arguments arguments{{}, {}, extensions};
  const std::string hint = fmt::format("; see `mtbo {} --help`", command.name);
  try {
    // Abbreviations are not accepted, since a later flag would make one ambiguous and break scripts.
    const int style =
        options::command_line_style::default_style & ~options::command_line_style::allow_guessing;
    for (const options::option& option :
         options::command_line_parser(words).options(description).style(style).run().options) {
      // Boost takes the next word for a value, even if that is a flag. `--out=--odd` still gives such a
      // value.
      if (option.original_tokens.size() > 1 && option.original_tokens[1].starts_with("--"))
        throw InputError(fmt::format("--{} needs a value, but is followed by {}{}", option.string_key,
                                     excerpt(option.original_tokens[1]), hint));
      Texts& values = option.position_key >= 0 ? arguments.positional : arguments.flags[option.string_key];
      values.insert(values.end(), option.value.begin(), option.value.end());
    }
  } catch (const options::error& error) {
    throw InputError(error.what() + hint);
  }
  const std::size_t count = arguments.positional.size();
  if (!arguments.has("help") && (count < command.least_positional || count > command.most_positional)) {
    throw InputError(fmt::format("too {} arguments; usage: mtbo {} {}",
                                 count < command.least_positional ? "few" : "many", command.name,
                                 command.usage));
  }
  return arguments;
}

std::string command_line(const std::string& command, const Arguments& arguments) {
  Texts words{"mtbo", command};
  for (const std::string& word : arguments.positional) words.push_back(shell_word(shown_path(word)));
  for (const auto& [flag, values] : arguments.flags) {
    for (const std::string& value : values)
      words.push_back(fmt::format("--{} {}", flag, shell_word(shown_path(value))));
  }
  return joined(words, " ");
}

std::string help_of(const Command& command) {
  std::ostringstream text;
  text << fmt::format("Usage: mtbo {} {}\n\n{}\n\n", command.name, command.usage, command.summary)
       << describe(command);
  return text.str();
}

}  // namespace mtbo
