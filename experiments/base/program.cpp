#include "experiments/base/program.h"

#include <dlfcn.h>

#include "engine/numerics/vector_width.h"
#include "experiments/base/files.h"

namespace mtbo {

std::string program_version() { return MTBO_VERSION; }

std::string program_build() { return MTBO_BUILD; }

const std::string& program_digest() {
  static const std::string digest = [] {
    std::string bytes = read_file("/proc/self/exe");
    Dl_info home{};
    dladdr(reinterpret_cast<const void*>(&program_version), &home);
    if (Path(home.dli_fname).filename().string().find(".so") != std::string::npos)
      bytes += read_file(home.dli_fname);
    // Another SIMD width rounds differently, so it counts as another program.
    return digest_of(bytes + std::to_string(vector_bits()));
  }();
  return digest;
}

}  // namespace mtbo
