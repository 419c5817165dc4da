#include "experiments/data/user_evidence.h"

#include <fmt/format.h>

#include "engine/evidence/trials.h"
#include "experiments/base/limits.h"

namespace mtbo {

Evidence evidence_of(const UserData& user) {
  Evidence evidence{Domain(user.problem())};
  for (const DataRow& row : user.rows) {
    if (row.state == RunState::kFinished || row.state == RunState::kPending) {
      evidence.add(row);
    } else {
      evidence.add_failure(row);
    }
  }
  for (const std::string& metric : user.metrics) {
    const Trials trials = group_trials(evidence, metric);
    if (std::ssize(trials.tasks) > limits::kTrials) {
      user.sheet.refuse(
          user.rows[trials.results.back().record].line,
          fmt::format("more trials with a level of their own than the limit of {}", limits::kTrials));
    }
  }
  return evidence;
}

}  // namespace mtbo
