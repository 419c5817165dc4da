#include "experiments/study/kind.h"

#include <algorithm>
#include <cmath>

#include "experiments/base/text.h"
#include "experiments/study/kinds/kind_table.h"
#include "mtbo/errors.h"

namespace mtbo {

const StudyKind& kind_named(const std::string& name) {
  const auto found = std::ranges::find(study_kinds(), name, &StudyKind::name);
  if (found == study_kinds().end()) throw InputError("unknown study " + excerpt(name));
  return *found;
}

}  // namespace mtbo
