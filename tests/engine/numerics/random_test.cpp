#include <algorithm>
#include <set>

#include "engine/numerics/philox.h"
#include "engine/numerics/sampling.h"
#include "engine/numerics/slice_sampler.h"
#include "engine/numerics/statistics.h"
#include "tests/support/catch.h"

namespace mtbo {
namespace {

TEST_CASE("Philox gives the known answer of its authors") {
  const std::array<std::uint32_t, 4> expected{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
  CHECK(philox({0, 0, 0, 0}, {0, 0}) == expected);
}

TEST_CASE("A child stream depends on its purpose, and not on earlier draws") {
  RandomStream random(1);
  const std::uint64_t first = random.child("noise").bits();
  const std::set<std::uint64_t> draws{first,
                                      random.bits(),
                                      random.child("noisy").bits(),
                                      random.child("no").child("ise").bits(),
                                      random.child(0).bits(),
                                      RandomStream(2).child("noise").bits()};
  CHECK(draws.size() == 6);
  CHECK(random.child("noise").bits() == first);
}

TEST_CASE("Normal draws have mean 0, sd 1 and normal tails") {
  RandomStream random(1);
  std::vector<double> draws(40000);
  for (double& draw : draws) draw = random.normal();
  // Four standard errors each.
  CHECK_THAT(mean_of(draws), WithinAbs(0, 0.02));
  CHECK_THAT(standard_deviation(draws), WithinAbs(1, 0.015));
  CHECK_THAT(quantile(draws, 0.975), WithinAbs(kZ95, 0.055));
}

TEST_CASE("Scrambled Sobol points form a balanced net") {
  const auto points = sobol_points(64, 12, RandomStream(GENERATE(1, 2, 3)));
  for (int j = 0; j < 12; ++j) {
    std::set<int> cells;
    for (const auto& point : points) cells.insert(static_cast<int>(64 * point[j]));
    CHECK(cells.size() == 64);
  }
  std::set<std::pair<int, int>> squares;
  for (const auto& point : points) squares.emplace(8 * point[0], 8 * point[1]);
  CHECK(squares.size() == 64);
}

TEST_CASE("More Sobol points or dimensions leave the earlier ones unchanged") {
  const auto few = sobol_points(5, 3, RandomStream(1));
  const auto many = sobol_points(9, 4000, RandomStream(1));
  for (int i = 0; i < 5; ++i) CHECK(std::equal(few[i].begin(), few[i].end(), many[i].begin()));
  CHECK(few != sobol_points(5, 3, RandomStream(2)));
}

TEST_CASE("Every order of three items is as likely as any other") {
  std::multiset<std::vector<int>> orders;
  for (int seed = 0; seed < 6000; ++seed) orders.insert(permutation(3, RandomStream(seed)));
  std::vector order{0, 1, 2};
  do {
    CHECK_THAT(static_cast<double>(orders.count(order)), WithinAbs(1000, 120));
  } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("Slice sampling draws from a normal distribution, and from one cut by the box") {
  RandomStream random(1);
  std::vector<double> point{0, 1};
  std::vector<double> whole;
  std::vector<double> half;
  for (int sweep = 0; sweep < 10000; ++sweep) {
    slice_sweep([](Values x) { return -2 * square(x[0] - 1) - 2 * square(x[1]); }, point, {{-9, 0}, {9, 9}},
                random);
    whole.push_back(point[0]);
    half.push_back(point[1]);
  }
  CHECK_THAT(mean_of(whole), WithinAbs(1, 0.03));
  CHECK_THAT(standard_deviation(whole), WithinAbs(0.5, 0.03));
  CHECK_THAT(mean_of(half), WithinAbs(0.3989, 0.03));
}

}  // namespace
}  // namespace mtbo
