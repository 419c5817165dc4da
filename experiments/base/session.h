#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <type_traits>

#include "mtbo/control.h"
#include "mtbo/table.h"

namespace mtbo {

/// One call into the library, under its caller's Control. Safe from several threads.
class Session {
 public:
  /// Throws InputError.
  explicit Session(Control control);

  /// Calls `work` with the allowed threads, and gives its result.
  template <typename Work>
  std::invoke_result_t<Work> perform(const Work& work) {
    std::optional<std::invoke_result_t<Work>> result;
    with_allowed_threads([&] { result.emplace(work()); });
    return std::move(*result);
  }
  void with_allowed_threads(const std::function<void()>& work);

  /// Each text is passed on once.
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
