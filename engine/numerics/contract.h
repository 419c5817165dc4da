#pragma once

#include <stdexcept>
#include <string>

namespace mtbo {

/// Throws std::logic_error if an internal precondition fails. It is always on, so keep it out of inner loops.
inline void expects(bool kept, const char* contract) {
  if (!kept) throw std::logic_error(std::string("a contract is broken: ") + contract);
}

}  // namespace mtbo
