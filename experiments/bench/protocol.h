#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mtbo/method.h"

/// The lines exchanged with an outside optimizer. Readers throw InputError.
namespace mtbo::protocol {

std::string start(const MethodContext& context);
std::string tell(const Problem& problem, const std::vector<Observation>& observations);
std::string ask(const Problem& problem, const Request& request);
std::string choose(const Offer& offer);
inline constexpr std::string_view kRecommend = "{\"type\":\"recommend\"}\n";
inline constexpr std::string_view kStop = "{\"type\":\"stop\"}\n";

/// At most `count` arms, each within the problem's bounds.
std::vector<Point> read_arms(std::string_view line, const Problem& problem, int count);
/// The same, with the source of each. None leaves the round to the budget's pattern.
std::optional<std::vector<Choice>> read_choices(std::string_view line, const Problem& problem, int count);
Recommendation read_recommendation(std::string_view line);

}  // namespace mtbo::protocol
