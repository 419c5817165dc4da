#pragma once

#include "mtbo/method.h"

namespace mtbo {

/// Configures the method that writes its observations as a user's files, asks `suggest` for each batch and
/// recommends what `fit` does.
MethodFactory configure_advisor(OptionReader& reader);

}  // namespace mtbo
