#include "experiments/embedding/basics.h"

#include <fmt/format.h>

#include <utility>

#include "engine/numerics/parallel.h"
#include "engine/problem/design.h"
#include "experiments/base/program.h"
#include "experiments/base/session.h"
#include "experiments/base/text.h"
#include "experiments/bench/problem_format.h"
#include "experiments/data/layout.h"
#include "mtbo/errors.h"

namespace mtbo::embedding {

std::string version() { return program_version(); }

std::string build_digest() { return program_digest(); }

std::string message_of(const std::exception& error) {
  constexpr std::string_view kFlag = "--set ";
  const std::string message = printable(error.what());
  return message.substr(message.starts_with(kFlag) ? kFlag.size() : 0);
}

void perform(const Control& control, const std::function<void()>& work) {
  Session(control).with_allowed_threads(work);
}

int allowed_threads(const Control& control) {
  return Session(control).perform([] { return available_threads(); });
}

void interruptibly(const std::stop_token& stop, const std::function<void()>& work) { with_stop(stop, work); }

std::string check_problem(const std::string& text, const std::string& origin) {
  return problem_as_json(read_problem(parse_yaml(text, origin))).dump();
}

Problem parse_problem(const std::string& json) { return problem_from_json(parse_json(json)); }

Rows design(const Problem& problem, int count, int seed) {
  if (count < 0 || std::cmp_greater(count, limits::kPredictions))
    throw InputError(fmt::format("count must be from 0 to {}, but is {}", limits::kPredictions, count));
  return space_filling_design(problem, count, RandomStream(seed));
}

int source_named(const Problem& problem, const std::string& name) {
  if (const std::optional<int> source = find_source(problem, name)) return *source;
  throw InputError(fmt::format("source must be {}, but is {}", list_sources(problem), excerpt(name)));
}

}  // namespace mtbo::embedding
