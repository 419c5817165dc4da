#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <type_traits>

#include "mtbo/control.h"
#include "mtbo/table.h"

namespace mtbo {

/// Applies the caller's Control to one call into the library. Several threads may use it at once.
class Session {
 public:
  /// Throws InputError if the Control or MTBO_VECTOR_BITS is invalid.
  explicit Session(Control control);

  /// Calls `work` with the allowed threads, and returns its result.
  template <typename Work>
  std::invoke_result_t<Work> perform(const Work& work) {
    std::optional<std::invoke_result_t<Work>> result;
    with_allowed_threads([&] { result.emplace(work()); });
    return std::move(*result);
  }
  void with_allowed_threads(const std::function<void()>& work);

  /// Passes a warning to the caller, unless the same text was passed before.
  void warn(const std::string& warning);
  void warn_of(const Texts& warnings);
  void begin(const std::string& stage, std::size_t total);
  void advance();

  [[nodiscard]] const std::stop_token& stop() const { return control_.stop; }

 private:
  Control control_;
  std::mutex mutex_;
  Progress progress_;
  std::set<std::string> warned_;
};

}  // namespace mtbo
