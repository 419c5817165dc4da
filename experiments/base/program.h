#pragma once

#include <string>

namespace mtbo {

std::string program_version();
/// Returns the compiler and the target processor of this build.
std::string program_build();
/// Returns a digest of the running executable, the mtbo shared library if there is one, and the SIMD width.
const std::string& program_digest();

}  // namespace mtbo
