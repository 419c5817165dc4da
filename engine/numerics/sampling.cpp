#include "engine/numerics/sampling.h"

#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/sobol.hpp>
#include <boost/random/taus88.hpp>
#include <numeric>

namespace mtbo {
namespace {

std::uint32_t reverse_bits(std::uint32_t x) {
  x = __builtin_bswap32(x);
  x = (x & 0xF0F0F0F0) >> 4 | (x & 0x0F0F0F0F) << 4;
  x = (x & 0xCCCCCCCC) >> 2 | (x & 0x33333333) << 2;
  return (x & 0xAAAAAAAA) >> 1 | (x & 0x55555555) << 1;
}

// Hash-based Owen scrambling (Burley 2020): with the digits reversed, adding a key and mixing in
// even multiples lets each digit depend on the more significant ones alone.
std::uint32_t scramble(std::uint32_t x, std::uint64_t key) {
  x = reverse_bits(x);
  x += static_cast<std::uint32_t>(key);
  x *= static_cast<std::uint32_t>(key >> 32) | 1;
  for (const std::uint32_t multiple : {0x6C50B47CU, 0xB82F1E52U, 0xC7AFE638U, 0x8D22F6E6U}) {
    x ^= x * multiple;
  }
  return reverse_bits(x);
}

}  // namespace

std::vector<std::vector<double>> sobol_points(int count, int dimensions, RandomStream random) {
  using Table = boost::random::default_sobol_table;
  const int tabled = std::min<int>(dimensions, Table::max_dimension);
  boost::random::sobol_engine<std::uint32_t, 32> sequence(std::max(tabled, 1));
  std::vector<std::uint64_t> keys(tabled);
  for (std::uint64_t& key : keys) key = random.bits();

  std::vector points(count, std::vector<double>(dimensions));
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < tabled; ++j) {
      // Boost skips the origin, without which the points are not a balanced net.
      points[i][j] = (scramble(i == 0 ? 0 : sequence(), keys[j]) + 0.5) * 0x1p-32;
    }
    RandomStream padding = random.child(i);
    for (int j = tabled; j < dimensions; ++j) points[i][j] = padding.uniform();
  }
  return points;
}

std::vector<std::vector<double>> plain_sobol_points(int count, int dimensions) {
  boost::random::sobol_engine<std::uint32_t, 32> sequence(std::max(dimensions, 1));
  std::vector points(count, std::vector<double>(dimensions));
  for (std::vector<double>& point : points) {
    for (double& value : point) value = sequence() * 0x1p-32;
  }
  return points;
}

std::vector<int> permutation(int count, RandomStream random) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int i = count - 1; i > 0; --i) std::swap(order[i], order[random.below(i + 1)]);
  return order;
}

std::int64_t draw_binomial(std::int64_t trials, double probability, RandomStream& random) {
  boost::random::taus88 generator(static_cast<std::uint32_t>(random.bits()));
  return boost::random::binomial_distribution<std::int64_t>(trials,
                                                            std::clamp(probability, 0.0, 1.0))(generator);
}

}  // namespace mtbo
