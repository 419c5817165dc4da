#pragma once

#include <cstdint>

namespace mtbo {

enum class ExitStatus : std::uint8_t {
  kSuccess = 0,
  kRegression = 1,
  kBadInput = 2,
  kInconclusive = 3,
  kIncomplete = 4,
  kInternalError = 70,
  kInterrupted = 130
};

}  // namespace mtbo
