#include "experiments/plot/looks.h"

#include <algorithm>
#include <set>

namespace mtbo {
namespace {

struct Entry {
  Look look;
  Texts owners{};
};

// The colours are those of Okabe and Ito, and of Tol. Those without an owner come first, and are taken first.
const std::vector<Entry>& entries() {
  static const std::vector<Entry> all{
      {{"#882255", 13, {9, 2, 3, 2}}},
      {{"#44aa99", 11, {4, 2}}},
      {{"#997700", 8, {12, 3}}},
      {{"#ee3377", 4, {1, 2, 1, 2, 5, 2}}},
      {{"#6699cc", 6, {2, 2, 2, 6}}},
      {{"#225522", 14, {7, 2, 7, 6}}},
      {{"#999933", 2, {1, 5}}, {"constant", "affine"}},
      {{"#663300", 3, {3, 6}}, {"screen"}},
      {{"#aa4499", 1, {12, 2, 1, 2}}, {"target_aware"}},
      {{"#332288", 8, {5, 2, 5, 2, 1, 2}}, {"mf_kg", "autoregressive"}},
      {{"#56b4e9", 6, {9, 4}}, {"mf_mes", "offline_kernel"}},
      {{"#e69f00", 10, {6, 2, 1, 2, 1, 2}}, {"mtbo_2019"}},
      {{"#cc79a7", 12, {3, 3}}, {"simulator_only"}},
      {{"#777777", 4, {1, 2}}, {"sobol"}},
      {{"#009e73", 9, {6, 2, 1, 2}}, {"adaptive", "selection loss"}},
      {{"#000000", 15, {16, 2}}, {"auto"}},
      {{"#0072b2", 7, {}}, {"mtbo", "multi_task", "search loss"}},
      {{"#d55e00", 5, {6, 3}}, {"online_only", "online_kernel", "penalty loss"}}};
  return all;
}

}  // namespace

Looks choose_looks(const Page& page) {
  std::map<std::string, std::size_t> places;
  for (std::size_t place = 0; place < entries().size(); ++place) {
    for (const std::string& owner : entries()[place].owners) places[owner] = place;
  }
  std::vector<const Figure*> figures;
  for (const Section& section : page.sections) {
    for (const Figure& figure : section.figures) figures.push_back(&figure);
  }
  Looks looks;
  for (const Figure* figure : figures) {
    for (const Series& series : figure->series) {
      if (!places.contains(series.key())) {
        std::set<std::string> neighbours;
        for (const Figure* other : figures) {
          if (std::ranges::count(other->series, series.key(), &Series::key) == 0) continue;
          for (const Series& neighbour : other->series) neighbours.insert(neighbour.key());
        }
        std::vector<int> uses(entries().size());
        for (const std::string& neighbour : neighbours) {
          if (places.contains(neighbour)) ++uses[places[neighbour]];
        }
        places[series.key()] = std::ranges::min_element(uses) - uses.begin();
      }
      looks[series.key()] = entries()[places[series.key()]].look;
    }
  }
  return looks;
}

}  // namespace mtbo
