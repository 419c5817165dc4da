#include "experiments/cli/cluster.h"

#include <algorithm>
#include <cstdlib>

#include "experiments/base/text.h"
#include "mtbo/errors.h"

#ifdef MTBO_HAS_MPI
#include <mpi.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <future>
#include <mutex>
#include <thread>
#endif

namespace mtbo::cluster {
namespace {

// Open MPI sets its variables before the program starts, so a plain run never pays for MPI_Init.
int from_environment(const char* name, int fallback) {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback
                          : static_cast<int>(std::clamp(parse_number(value).value_or(fallback), 0.0, 1e9));
}

}  // namespace

int rank() { return from_environment("OMPI_COMM_WORLD_RANK", 0); }
int size() { return from_environment("OMPI_COMM_WORLD_SIZE", 1); }

void require_usable_launcher() {
  if (is_spread()) return;
  if (size() > 1) throw InputError("this build has no MPI; build with Open MPI installed, or use --shard");
  if (std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr) return;
  // These variables come from MPICH and Intel MPI, MVAPICH, srun, and PMIx, which tells only the rank.
  for (const auto& [name, most] : {std::pair("PMI_SIZE", 1), std::pair("MV2_COMM_WORLD_SIZE", 1),
                                   std::pair("SLURM_STEP_NUM_TASKS", 1), std::pair("PMIX_RANK", 0)}) {
    if (from_environment(name, 0) <= most) continue;
    throw InputError(std::string(name) +
                     " shows one of several MPI tasks, each of which would do every run; start them with "
                     "Open MPI's mpirun, or give each its own --shard");
  }
}

#ifdef MTBO_HAS_MPI

// MPI's default error handler ends the job, so return codes need no checks. After an exception a
// rank exits without MPI_Finalize, upon which mpirun stops the others and passes on its status.
namespace {

enum Tag : std::uint8_t { kNext, kStore, kDone };

void join(const std::string& identity) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED) throw InputError("this MPI library cannot be called from threads");
  std::string leaders = identity;
  MPI_Bcast(leaders.data(), static_cast<int>(leaders.size()), MPI_CHAR, 0, MPI_COMM_WORLD);
  if (leaders != identity) {
    throw InputError("rank " + std::to_string(rank()) +
                     " has another config, --out, --shard, build of mtbo or width of vectors than rank 0; "
                     "MTBO_VECTOR_BITS sets the width");
  }
}

void send(int to, Tag tag, const std::string& text) {
  MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, to, tag, MPI_COMM_WORLD);
}

// This function polls, because a blocking receive would keep a core busy.
std::string receive(MPI_Status& status) {
  for (int arrived = 0;; std::this_thread::sleep_for(std::chrono::microseconds(200))) {
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
    if (arrived != 0) break;
  }
  int length = 0;
  MPI_Get_count(&status, MPI_CHAR, &length);
  std::string text(length, '\0');
  MPI_Recv(text.data(), length, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  return text;
}

std::string encode_key(const RunKey& run) { return Json{run.cell, run.entrant, run.seed}.dump() + '\n'; }

RunKey decode_key(const std::string& text) {
  const Json key = parse_json(text.substr(0, text.find('\n')));
  return {key.at(0), key.at(1), key.at(2)};
}

class RemoteQueue final : public WorkQueue {
 public:
  std::optional<RunKey> next() override {
    const std::lock_guard lock(mutex_);
    send(0, kNext, "");
    MPI_Status status;
    const std::string answer = receive(status);
    return answer.empty() ? std::nullopt : std::optional(decode_key(answer));
  }

  void store(const RunKey& run, RunRecord record) override {
    const std::lock_guard lock(mutex_);
    send(0, kStore, encode_key(run) + encode_record(record));
  }

 private:
  std::mutex mutex_;
};

void serve(WorkQueue& queue) {
  for (int followers = size() - 1; followers > 0;) {
    MPI_Status status;
    const std::string message = receive(status);
    if (status.MPI_TAG == kNext) {
      const std::optional<RunKey> run = queue.next();
      send(status.MPI_SOURCE, kNext, run ? encode_key(*run) : "");
    } else if (status.MPI_TAG == kStore) {
      queue.store(decode_key(message), decode_record(message.substr(message.find('\n') + 1)).value());
    } else {
      --followers;
    }
  }
}

}  // namespace

bool is_spread() { return size() > 1; }

void lead(const std::string& identity, WorkQueue& queue, const std::function<void()>& work) {
  join(identity);
  std::future<void> server = std::async(std::launch::async, [&] { serve(queue); });
  work();
  server.get();
  MPI_Finalize();
}

void follow(const std::string& identity, const std::function<void(WorkQueue&)>& work) {
  join(identity);
  RemoteQueue queue;
  work(queue);
  send(0, kDone, "");
  MPI_Finalize();
}

#else

bool is_spread() { return false; }

void lead(const std::string& /*identity*/, WorkQueue& /*queue*/, const std::function<void()>& work) {
  work();
}

void follow(const std::string& /*identity*/, const std::function<void(WorkQueue&)>& /*work*/) {}

#endif

}  // namespace mtbo::cluster
