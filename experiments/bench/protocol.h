#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mtbo/method.h"

/// These functions write and read the lines exchanged with an external optimizer. Readers throw InputError.
namespace mtbo::protocol {

std::string start(const MethodContext& context);
std::string tell(const Problem& problem, const std::vector<Observation>& observations);
std::string ask(const Problem& problem, const Request& request, bool is_on_calendar);
std::string choose(const Offer& offer);
std::string plan(const Remainder& left);
inline constexpr std::string_view kRecommend = "{\"type\":\"recommend\"}\n";
inline constexpr std::string_view kStop = "{\"type\":\"stop\"}\n";

/// Returns the arms of an answer, after checking that there are at most `count` and that each is valid.
std::vector<Point> read_arms(std::string_view line, const Problem& problem, int count);
/// Returns an answer's checked arms and their sources, or nullopt if the client leaves the round to `ask`.
std::optional<std::vector<Choice>> read_choices(std::string_view line, const Problem& problem, int count);
/// Returns the sizes of a round, or nullopt if the client takes an equal round.
std::optional<RoundPlan> read_plan(std::string_view line);
Recommendation read_recommendation(std::string_view line, const Problem& problem);

}  // namespace mtbo::protocol
