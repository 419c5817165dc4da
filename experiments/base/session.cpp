#include "experiments/base/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/numerics/parallel.h"
#include "engine/numerics/vector_width.h"
#include "experiments/base/limits.h"
#include "experiments/base/machine.h"
#include "mtbo/errors.h"

namespace mtbo {

void Control::validate() const {
  if (threads < 0 || threads > limits::kThreads)
    throw InputError(fmt::format("threads must be from 0 to {}, but is {}", limits::kThreads, threads));
}

Session::Session(Control control) : control_(std::move(control)) {
  control_.validate();
  // An invalid SIMD width is refused here, so that it does not fail each run in turn.
  vector_bits();
}

void Session::with_allowed_threads(const std::function<void()>& work) {
  const Allowance allowance = read_allowance();
  const int cores = std::min(available_threads(), allowance.cores);
  const int threads =
      std::min(control_.threads > 0 ? control_.threads : cores, allowance.affordable_threads(cores));
  if (threads < control_.threads) {
    warn(fmt::format(
        "using {} threads in place of {}, to keep within this process's limits on memory and tasks", threads,
        control_.threads));
  }
  with_threads(threads, work);
}

void Session::warn(const std::string& warning) {
  const std::scoped_lock lock(mutex_);
  if (control_.on_warning && warned_.insert(warning).second) control_.on_warning(warning);
}

void Session::warn_of(const Texts& warnings) {
  for (const std::string& warning : warnings) warn(warning);
}

void Session::begin(const std::string& stage, std::size_t total) {
  const std::scoped_lock lock(mutex_);
  progress_ = {stage, 0, total};
  if (control_.on_progress) control_.on_progress(progress_);
}

void Session::advance() {
  const std::scoped_lock lock(mutex_);
  ++progress_.done;
  if (control_.on_progress) control_.on_progress(progress_);
}

}  // namespace mtbo
