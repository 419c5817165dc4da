#include "mtbo/results.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/numerics/statistics.h"
#include "experiments/base/text.h"
#include "experiments/study/collection.h"
#include "experiments/study/statistics/sample.h"
#include "experiments/study/study_page.h"
#include "mtbo/errors.h"

namespace mtbo {

std::vector<double> MethodResults::scores() const {
  std::vector<double> values;
  for (const RunResult& run : runs) {
    if (!run.trace.empty()) values.push_back(run.trace.back().score);
  }
  return values;
}

Estimate MethodResults::score() const {
  Sample sample(num_worlds);
  for (const RunResult& run : runs) {
    if (!run.trace.empty()) sample.add(run.seed, run.trace.back().score);
  }
  return sample.mean();
}

const MethodResults& CellResults::method(const std::string& label) const {
  Texts labels;
  for (const MethodResults& known : methods) {
    if (known.label == label) return known;
    labels.push_back(known.label);
  }
  throw InputError(fmt::format("no method has the label {}; {}", excerpt(label), suggestion(label, labels)));
}

Texts Results::table_names() const { return table_names_of(state_of(*this).manifest); }

Table Results::table(const std::string& name) const {
  if (const Texts names = table_names(); std::ranges::count(names, name) == 0)
    throw InputError(fmt::format("there is no table {}; {}", excerpt(name), suggestion(name, names)));
  const auto headers = headers_of(state->manifest);
  if (!headers.contains(name)) {
    Table derived;
    derive_tables(*this, [&](const std::string& own, Table part) {
      if (own == name) append(derived, std::move(part));
    });
    return derived;
  }
  Table whole{headers.at(name), {}, (folder / (name + ".csv")).string()};
  collect(state->manifest, state->store, [&](const RunAddress& /*run*/, Tables rows) {
    return [&whole, own = std::move(rows[name].rows)]() mutable {
      std::ranges::move(own, std::back_inserter(whole.rows));
    };
  });
  return whole;
}

std::string Results::text() const { return as_plain_text(study_page(*this)); }

}  // namespace mtbo
