#pragma once

#include <vector>

#include "experiments/study/kind.h"

namespace mtbo {

StudyKind optimization_kind();
StudyKind bias_kind();
StudyKind drift_kind();
StudyKind cross_validation_kind();
StudyKind learning_curves_kind();

/// The first kind is the default.
inline const std::vector<StudyKind>& study_kinds() {
  static const std::vector<StudyKind> kinds{optimization_kind(), bias_kind(), drift_kind(),
                                            cross_validation_kind(), learning_curves_kind()};
  return kinds;
}

}  // namespace mtbo
