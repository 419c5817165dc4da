#pragma once

#include "mtbo/table.h"

namespace mtbo {

struct PaperStudy {
  /// Of its folder. NAME_control has the controls of the study NAME.
  std::string name;
  /// Empty for a control, which has no sections in the report.
  std::string heading;
  /// A config.
  std::string text;
  /// The settings that make it a control, whatever the user sets.
  Texts fixed{};

  [[nodiscard]] bool belongs_to(const std::string& study) const {
    return name == study || name == study + "_control";
  }
  /// Those of the user's KEY=VALUE that apply to it, and then the fixed ones.
  [[nodiscard]] Texts settings_from(Texts given) const;
};

std::vector<PaperStudy> paper_studies(bool full);

}  // namespace mtbo
