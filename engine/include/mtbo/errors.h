#pragma once

#include <stdexcept>

namespace mtbo {

/// Reports bad usage or input. The message says where the mistake is, and what to change.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A computation broke down on valid input. It fails one run, never a study.
class NumericalError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace mtbo
