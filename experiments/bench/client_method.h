#pragma once

#include <memory>
#include <string_view>

#include "mtbo/method.h"

namespace mtbo {

/// Carries the lines of the protocol to a client and back.
class Channel {
 public:
  virtual ~Channel() = default;
  virtual void send(std::string_view line) = 0;
  virtual std::string read_line() = 0;
  /// Throws an exception that says what the client did wrong.
  [[noreturn]] virtual void fail(const std::string& cause) = 0;
  /// This is called after the last answer of a run, and must not throw.
  virtual void close() {}
};

/// Says which of the optional messages a client answers.
struct ClientSkills {
  bool chooses_sources = false;
  bool plans = false;
};

std::unique_ptr<Method> make_client(const MethodContext& context, std::unique_ptr<Channel> channel,
                                    ClientSkills skills);

}  // namespace mtbo
