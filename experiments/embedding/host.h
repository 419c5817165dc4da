#pragma once

#include <map>
#include <memory>

#include "experiments/embedding/basics.h"

namespace mtbo::embedding {

/// Each piece of the user's code has a name and a digest.
using CodeDigests = std::map<std::string, std::string>;

/// A client takes a line of the protocol, and returns its answer.
using Client = std::function<std::string(std::string_view line)>;

/// The host owns the scenarios and the classes that a user wrote in its language. Any thread may call it.
class Host {
 public:
  virtual ~Host() = default;

  /// Returns whether a study goes on after a run has failed.
  [[nodiscard]] virtual bool keeps_going() const = 0;
  /// Returns the code of the user's loop, if the user keeps the loop.
  [[nodiscard]] virtual std::optional<CodeDigests> loop_code() const = 0;

  [[nodiscard]] virtual Texts scenario_names() const = 0;
  [[nodiscard]] virtual CodeDigests scenario_code(const std::string& name) const = 0;
  /// Returns a digest of a scenario's values, which tells two scenarios of one name apart.
  [[nodiscard]] virtual std::string values_digest(const std::string& name) const = 0;
  /// Returns the noiseless metrics of each arm, and the standard error of a result. Source 0 is online.
  [[nodiscard]] virtual std::pair<Rows, double> read(const std::string& name, int source,
                                                     const Rows& arms) const = 0;

  /// Returns the JSON that describes a class: the digests of its code, and its use of the sources.
  [[nodiscard]] virtual std::string describe_class(const std::string& name) const = 0;
  /// Asks the host to enforce timeouts, and returns false if it cannot stop a method.
  [[nodiscard]] virtual bool enable_timeouts() const = 0;
  /// Starts one run of a class. `keywords` is a JSON object, and `timeout` is in seconds.
  [[nodiscard]] virtual Client open_client(const std::string& name, const std::string& keywords,
                                           double timeout) const = 0;
};

}  // namespace mtbo::embedding
