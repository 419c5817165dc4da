#include "experiments/base/child_process.h"

#include "tests/support/catch.h"

namespace mtbo {
namespace {

TEST_CASE("a child's exit status is read whenever it ends") {
  const ChildProcess::Seconds patience(300);
  int misread = 0;
  for (int i = 0; i < 1000; ++i) {
    const bool succeeds = i % 10 != 0;
    ChildProcess child({succeeds ? "true" : "false"}, patience);
    if (child.finish(patience) != succeeds) ++misread;
  }
  CHECK(misread == 0);
}

}  // namespace
}  // namespace mtbo
