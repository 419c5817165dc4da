#pragma once

#include <functional>
#include <string>

#include "experiments/study/execution.h"

/// These functions spread runs over the ranks of an Open MPI job. Rank 0 alone touches the result folder, and
/// the others ask it for one run at a time, which balances the load.
namespace mtbo::cluster {

/// These return the size of this process's MPI job and its rank there, which are 1 and 0 outside mpirun.
int size();
int rank();

/// Throws InputError if this is one of several processes that cannot share out the runs, so that each would
/// do them all: the launcher is not Open MPI's, or the build has no MPI.
void require_usable_launcher();

/// Returns whether the runs are to be spread over ranks.
bool is_spread();

/// Rank 0 uses this function. It calls `work`, and meanwhile serves `queue` to the other ranks until they are
/// done.
void lead(const std::string& identity, WorkQueue& queue, const std::function<void()>& work);
/// The other ranks use this function. It calls `work` with the queue of rank 0. Throws InputError if
/// `identity`, a digest of the program and the plan, is not that of rank 0.
void follow(const std::string& identity, const std::function<void(WorkQueue&)>& work);

}  // namespace mtbo::cluster
