#pragma once

#include <string>
#include <vector>

namespace mtbo {

struct PaperStudy {
  /// Of its folder.
  std::string name;
  std::string heading;
  /// A config.
  std::string text;
};

std::vector<PaperStudy> paper_studies(bool full);

}  // namespace mtbo
