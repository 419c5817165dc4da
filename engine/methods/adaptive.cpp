#include <algorithm>

#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"

namespace mtbo {
MethodFactory configure_adaptive(OptionReader& reader) { return configure_mtbo(reader); }
}  // namespace mtbo
