#pragma once

#include <string>

namespace mtbo {

std::string program_version();
/// The compiler and the processor built for.
std::string program_build();
/// Of the running executable, and of the mtbo library if that is a file of its own.
const std::string& program_digest();

}  // namespace mtbo
