#include "experiments/base/machine.h"

#include "tests/support/catch.h"
#include "tests/support/scratch.h"

namespace mtbo::testing {
namespace {

int cores_granted(const std::map<std::string, std::string>& files) {
  const Scratch root;
  for (const auto& [name, text] : files) {
    make_folder((root / name).parent_path());
    write_file(root / name, text);
  }
  return read_allowance(root / "").cores;
}

TEST_CASE("A container's CPU quota is read from either version of control groups, and from their parents") {
  CHECK(cores_granted({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "250000 100000\n"}}) == 3);
  CHECK(cores_granted({{"proc/self/cgroup", "0::/a/b\n"},
                       {"sys/fs/cgroup/a/cpu.max", "100000 100000\n"},
                       {"sys/fs/cgroup/a/b/cpu.max", "max 100000\n"}}) == 1);
  CHECK(cores_granted({{"proc/self/cgroup", "3:cpu,cpuacct:/\n"},
                       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "400000\n"},
                       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}) == 4);
  CHECK(cores_granted({}) == limits::kThreads);
}

}  // namespace
}  // namespace mtbo::testing
