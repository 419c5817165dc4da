#pragma once

#include "experiments/embedding/host.h"
#include "python/bindings/watch.h"

namespace mtbo::python {

/// This class lets any thread call a mtbo._host.Host. Its constructor and destructor need the GIL.
class PythonHost final : public embedding::Host {
 public:
  /// Unless the host keeps going, its exceptions go to the watch and stop the work.
  PythonHost(py::object host, Watch& watch) : host_(std::move(host)), watch_(watch) {}

  [[nodiscard]] bool keeps_going() const override { return keeps_going_; }
  [[nodiscard]] std::optional<embedding::CodeDigests> loop_code() const override {
    return with_gil([&] { return host_.attr("loop_code").cast<std::optional<embedding::CodeDigests>>(); });
  }
  [[nodiscard]] Texts scenario_names() const override { return call<Texts>("scenario_names"); }
  [[nodiscard]] embedding::CodeDigests scenario_code(const std::string& name) const override {
    return call<embedding::CodeDigests>("scenario_code", name);
  }
  [[nodiscard]] std::string values_digest(const std::string& name) const override {
    return call<std::string>("values_digest", name);
  }
  [[nodiscard]] std::pair<embedding::Rows, double> read(const std::string& name, int source,
                                                        const embedding::Rows& arms) const override {
    return call<std::pair<embedding::Rows, double>>("read", name, source, arms);
  }
  [[nodiscard]] std::string describe_class(const std::string& name) const override {
    return call<std::string>("describe_class", name);
  }
  [[nodiscard]] bool enable_timeouts() const override {
    return with_gil([&] {
      host_.attr("has_timeout") = true;
      return host_.attr("can_stop_methods").cast<bool>();
    });
  }
  [[nodiscard]] embedding::Client open_client(const std::string& name, const std::string& keywords,
                                              double timeout) const override {
    // pybind11's wrapper of a Python function takes the GIL when it is copied or destroyed.
    return [this, client = call<embedding::Client>("open_client", name, keywords, timeout)](
               std::string_view line) { return with_gil([&] { return client(line); }); };
  }

 private:
  template <typename Work>
  [[nodiscard]] std::invoke_result_t<Work> with_gil(const Work& work) const {
    const py::gil_scoped_acquire acquire;
    try {
      return work();
    } catch (const py::error_already_set& error) {
      if (!keeps_going_ || !error.matches(PyExc_Exception)) watch_.fail(std::current_exception());
      throw std::runtime_error(error.what());
    }
  }

  template <typename Result, typename... Arguments>
  [[nodiscard]] Result call(const char* method, const Arguments&... arguments) const {
    return with_gil([&] { return host_.attr(method)(arguments...).template cast<Result>(); });
  }

  py::object host_;
  Watch& watch_;
  bool keeps_going_ = host_.attr("keeps_going").cast<bool>();
};

}  // namespace mtbo::python
