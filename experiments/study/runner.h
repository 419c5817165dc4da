#pragma once

#include "experiments/base/files.h"
#include "experiments/study/plan.h"

namespace mtbo {

struct RunOptions {
  Path folder;
  int shard = 0;
  int num_shards = 1;
  bool quiet = false;
};

/// Does this shard's missing and failed runs, on the available threads and MPI ranks, and gives the
/// number that failed. Throws InputError, before any run starts, if the folder holds other results;
/// and std::system_error if a record cannot be written.
std::size_t run_plan(const Plan& plan, const RunOptions& options);

}  // namespace mtbo
