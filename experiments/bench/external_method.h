#pragma once

/// These methods run in a child process.

#include "experiments/bench/client_method.h"
#include "mtbo/method.h"

namespace mtbo {

/// Configures a method that is any program which speaks the protocol.
MethodFactory configure_external(OptionReader& reader);

/// Returns whether a method's name is `module:Class`.
inline bool names_a_class(const std::string& name) { return name.find(':') != std::string::npos; }

/// These are the config keys of a Python class.
struct ClassOptions {
  explicit ClassOptions(OptionReader& reader);

  /// Takes the JSON that mtbo.client gives of a class: the digests of its code, and its use of the sources.
  void take_description(OptionReader& reader, const std::string& description);

  /// This is a JSON object with the text of each keyword argument.
  std::string keywords;
  bool is_timeout_given;
  double timeout;
  ClientSkills skills;
};

/// Runs the class in the Python that MTBO_PYTHON names, or else in python3.
MethodFactory configure_child_class(OptionReader& reader, const std::string& name);

}  // namespace mtbo
