#include "tests/support/catch.h"
#include "tests/support/parsers.h"

namespace mtbo {
namespace {

std::string mutated(std::string text, RandomStream& random) {
  constexpr std::string_view kLetters = ",;:\"'[]{}-.0919e&*!#|>?\t\r\n \\\xff";
  for (int edit = random.below(3); edit >= 0 && !text.empty(); --edit) {
    const auto place = static_cast<std::size_t>(random.below(static_cast<int>(text.size())));
    const char letter = kLetters[random.below(static_cast<int>(kLetters.size()))];
    switch (random.below(4)) {
      case 0:
        text[place] = letter;
        break;
      case 1:
        text.insert(place, 1, letter);
        break;
      case 2:
        text.erase(place, 1 + random.below(8));
        break;
      default:
        text.insert(place, text.substr(random.below(static_cast<int>(text.size())), random.below(30)));
    }
  }
  return text;
}

TEST_CASE("every parser accepts or cleanly refuses damaged input") {
  for (const testing::Parser& parser : testing::parsers()) {
    REQUIRE_NOTHROW(parser.read(parser.sample));
    RandomStream random = RandomStream(1).child(parser.name);
    int refused = 0;
    constexpr int kTries = 1500;
    for (int i = 0; i < kTries; ++i) {
      const std::string text = mutated(parser.sample, random);
      INFO(parser.name << ": " << text);
      try {
        parser.read(text);
      } catch (const InputError&) {
        ++refused;
      }
    }
    CHECK(refused > kTries / 10);
    CHECK(refused < kTries);
  }
}

}  // namespace
}  // namespace mtbo
