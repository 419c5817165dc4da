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

double seconds_to_fit(int observations) {
  const double size = observations / 100.0;
  return 2e-4 + 3e-3 * size * size + 1e-3 * std::pow(size, 3);
}

}  // namespace mtbo
