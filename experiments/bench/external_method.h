#pragma once

#include "experiments/base/json.h"
#include "mtbo/method.h"

namespace mtbo {

/// A method that is another program, started once for each run.
MethodFactory configure_external(OptionReader& reader);

/// The digest of each file that a method's `command` names, by the name given.
Json command_files(const Json& method_settings);

}  // namespace mtbo
