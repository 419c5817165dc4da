#pragma once

#include <array>
#include <cstdint>

namespace mtbo {

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011).
constexpr std::array<std::uint32_t, 4> philox(std::array<std::uint32_t, 4> block,
                                              std::array<std::uint32_t, 2> key) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * block[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * block[2];
    block = {static_cast<std::uint32_t>(second >> 32) ^ block[1] ^ key[0], static_cast<std::uint32_t>(second),
             static_cast<std::uint32_t>(first >> 32) ^ block[3] ^ key[1], static_cast<std::uint32_t>(first)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return block;
}

}  // namespace mtbo
