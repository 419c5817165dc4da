#include "engine/numerics/philox.h"

#include "tests/support/catch.h"

TEST_CASE("Philox gives the known answer of its authors") {
  const std::array<std::uint32_t, 4> expected{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
  CHECK(mtbo::philox({0, 0, 0, 0}, {0, 0}) == expected);
}
