#pragma once

#include <string>
#include <vector>

namespace mtbo {

struct PaperStudy {
  /// Of its folder.
  std::string name;
  std::string heading;
  /// A config. The claims rely on the order of its scenarios.
  std::string text;
};

std::vector<PaperStudy> paper_studies(bool full);

}  // namespace mtbo
