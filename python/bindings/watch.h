#pragma once

#include <chrono>
#include <future>
#include <mutex>
#include <utility>

#include "python/bindings/bindings.h"

namespace mtbo::python {

/// A watch lets long work run without the GIL, while Python's own thread shows its progress and hears Ctrl-C.
class Watch {
 public:
  /// `show` is None, or a function of a stage's name, its finished steps and its total steps.
  Watch(int threads, py::object show) : threads_(threads), show_(std::move(show)) { control().validate(); }

  [[nodiscard]] Control control() {
    return {threads_,
            [this](const Progress& progress) {
              const std::scoped_lock lock(mutex_);
              progress_ = progress;
            },
            [this](const std::string& warning) {
              const std::scoped_lock lock(mutex_);
              warnings_.push_back(warning);
            },
            stop_.get_token()};
  }

  [[nodiscard]] int threads() { return embedding::allowed_threads(control()); }

  /// Returns the result of `work`. An interrupt or a failure stops it, and is thrown once it has ended.
  template <typename Work>
  std::invoke_result_t<Work> wait_for(const Work& work) {
    auto future = std::async(std::launch::async, [&] {
      std::optional<std::invoke_result_t<Work>> result;
      embedding::perform(control(), [&] { result.emplace(work()); });
      return std::move(*result);
    });
    for (bool is_done = false; !is_done;) {
      {
        const py::gil_scoped_release release;
        is_done = future.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
      }
      try {
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
        show();
      } catch (const py::error_already_set&) {
        fail(std::current_exception());
      }
    }
    throw_any_failure();
    return future.get();
  }

  /// Returns the result of work that leaves nothing behind, and so may be cut short anywhere.
  template <typename Work>
  std::invoke_result_t<Work> compute(const Work& work) {
    return wait_for([&] {
      std::optional<std::invoke_result_t<Work>> result;
      embedding::interruptibly(stop_.get_token(), [&] { result.emplace(work()); });
      return std::move(*result);
    });
  }

  /// Any thread may report a failure, which stops the work. Only the first one is thrown.
  void fail(const std::exception_ptr& error) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = error;
    stop_.request_stop();
  }

  /// After it has thrown, the watch can be used again, though an earlier Control stays stopped.
  void throw_any_failure() {
    const std::scoped_lock lock(mutex_);
    if (!failure_) return;
    stop_ = {};
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  /// The caller must hold the GIL.
  void show() {
    std::unique_lock lock(mutex_);
    const Progress progress = progress_;
    lock.unlock();
    if (!show_.is_none() && progress.total > 0) show_(progress.stage, progress.done, progress.total);
  }

  Texts take_warnings() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(warnings_, {});
  }

 private:
  int threads_;
  py::object show_;
  std::stop_source stop_;
  std::mutex mutex_;
  Progress progress_;
  Texts warnings_;
  std::exception_ptr failure_;
};

}  // namespace mtbo::python
