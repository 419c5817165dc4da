#pragma once

#include <stdexcept>
#include <string>

namespace mtbo {

/// States what one part of the library owes another. Always on, so keep it out of inner loops.
inline void expects(bool kept, const char* contract) {
  if (!kept) throw std::logic_error(std::string("a contract is broken: ") + contract);
}

}  // namespace mtbo
