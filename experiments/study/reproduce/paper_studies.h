#pragma once

#include "mtbo/table.h"

namespace mtbo {

struct PaperStudy {
  /// This names the study's folder. NAME_control has the controls of the study NAME.
  std::string name;
  /// The heading is empty for a control, which has no sections in the report.
  std::string heading;
  /// This is the text of the study's config.
  std::string text;
  /// These settings make the study a control, whatever the user sets.
  Texts fixed{};

  [[nodiscard]] bool belongs_to(const std::string& study) const {
    return name == study || name == study + "_control";
  }
  /// Returns those of the user's KEY=VALUE settings that apply to this study, and then the fixed ones.
  [[nodiscard]] Texts settings_from(Texts given) const;
};

std::vector<PaperStudy> paper_studies(bool full);

}  // namespace mtbo
