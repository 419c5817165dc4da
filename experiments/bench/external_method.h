#pragma once

#include "mtbo/method.h"

namespace mtbo {

/// A method that is another program, started once for each run.
MethodFactory configure_external(OptionReader& reader);

}  // namespace mtbo
