#include "experiments/base/machine.h"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include "experiments/base/text.h"

namespace mtbo {
namespace {

// Returns the limit in one word of a file. It is unlimited if the file is absent, or says "max" or -1.
double limit_in(const Path& file, int word = 0) {
  std::ifstream stream(file);
  std::string text;
  for (int skipped = 0; skipped <= word; ++skipped) stream >> text;
  const double value = parse_number(text).value_or(-1);
  return value > 0 ? value : Allowance::kUnlimited;
}

void narrow_by_group(const Path& group, Allowance& allowance) {
  for (const double quota : {limit_in(group / "cpu.max") / limit_in(group / "cpu.max", 1),
                             limit_in(group / "cpu.cfs_quota_us") / limit_in(group / "cpu.cfs_period_us")}) {
    if (quota > 0 && quota < allowance.cores) allowance.cores = static_cast<int>(std::ceil(quota));
  }
  allowance.memory_bytes = std::min(
      {allowance.memory_bytes, limit_in(group / "memory.max"), limit_in(group / "memory.limit_in_bytes")});
  allowance.tasks = std::min(allowance.tasks, limit_in(group / "pids.max"));
}

template <typename Resource>
double soft_limit(Resource resource) {
  rlimit limit{};
  const bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return limited ? static_cast<double>(limit.rlim_cur) : Allowance::kUnlimited;
}

}  // namespace

int Allowance::affordable_threads(int usable_cores) const {
  // Each thread needs a stack, an allocator arena and a run's matrices. It may also have a child process.
  constexpr double kThreadBytes = 160.0 * limits::kMebibyte;
  const double most = std::min(
      {address_bytes / kThreadBytes, std::max(1.0 * usable_cores, memory_bytes / kThreadBytes), tasks / 4});
  return static_cast<int>(std::clamp(most, 1.0, 1.0 * limits::kThreads));
}

Allowance read_allowance(const Path& root) {
  Allowance allowance{.address_bytes = std::min(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)),
                      .tasks = soft_limit(RLIMIT_NPROC)};
  std::ifstream memberships(root / "proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:PATH, and the limits of every ancestor group apply too.
  for (std::string number, controllers, path; std::getline(memberships, number, ':') &&
                                              std::getline(memberships, controllers, ':') &&
                                              std::getline(memberships, path);) {
    Path group = root / "sys/fs/cgroup" / controllers;
    narrow_by_group(group, allowance);
    for (const Path& step : Path(path).relative_path()) narrow_by_group(group /= step, allowance);
  }
  return allowance;
}

}  // namespace mtbo
