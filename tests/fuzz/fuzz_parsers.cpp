// For libFuzzer. The first byte picks the parser, and the rest is its input.

#include <cstdint>
#include <cstdlib>

#include "tests/support/parsers.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto parsers = mtbo::testing::parsers();
  static const bool seeded = [] {
    const char* corpus = std::getenv("MTBO_FUZZ_CORPUS");
    for (std::size_t i = 0; corpus != nullptr && i < parsers.size(); ++i) {
      mtbo::write_file(mtbo::Path(corpus) / parsers[i].name, static_cast<char>(i) + parsers[i].sample);
    }
    return true;
  }();
  if (!seeded || size == 0) return 0;
  try {
    parsers[data[0] % parsers.size()].read(std::string(data + 1, data + size));
  } catch (const mtbo::InputError&) {
    return 0;
  }
  return 0;
}
