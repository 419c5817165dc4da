#include "mtbo/random_stream.h"

#include "engine/numerics/philox.h"
#include "engine/numerics/statistics.h"

namespace mtbo {
namespace {

// The usage keeps draws, numbered child streams and named child streams from sharing a counter.
enum class Usage : std::uint8_t { kDraw, kIndex, kLetter };

std::uint64_t encrypt(std::uint64_t key, std::uint64_t counter, Usage usage) {
  const auto low = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  const auto block = philox({low(counter), low(counter >> 32), static_cast<std::uint32_t>(usage), 0},
                            {low(key), low(key >> 32)});
  return std::uint64_t{block[0]} << 32 | block[1];
}

}  // namespace

RandomStream RandomStream::child(std::string_view purpose) const {
  std::uint64_t key = encrypt(key_, purpose.size() << 8, Usage::kLetter);
  for (const char letter : purpose) {
    key = encrypt(key, static_cast<unsigned char>(letter), Usage::kLetter);
  }
  return RandomStream(key);
}

RandomStream RandomStream::child(std::int64_t index) const {
  return RandomStream(encrypt(key_, index, Usage::kIndex));
}

std::uint64_t RandomStream::bits() { return encrypt(key_, counter_++, Usage::kDraw); }

double RandomStream::uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }

double RandomStream::normal() { return normal_quantile(uniform()); }

int RandomStream::below(int bound) { return static_cast<int>(bits() % bound); }

}  // namespace mtbo
