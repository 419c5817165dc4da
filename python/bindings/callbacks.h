#pragma once

#include "experiments/base/yaml.h"
#include "mtbo/extensions.h"
#include "python/bindings/watch.h"

namespace mtbo::python {

/// The way from any thread to a study's Python objects. Make and destroy it with the GIL.
class Callbacks {
 public:
  /// `host` is a mtbo._host.Host. Unless it keeps going, its exceptions go to the watch and stop the work.
  Callbacks(py::object host, std::shared_ptr<Watch> watch)
      : host_(std::move(host)), watch_(std::move(watch)) {}

  /// An entry for each of the host's scenarios, and for each class that the config names. They must not
  /// outlive this object.
  [[nodiscard]] Extensions extensions_for(const Node& config) const;

  [[nodiscard]] bool keeps_going() const { return keeps_going_; }

  /// Gives `use` the host, with the GIL.
  template <typename Use>
  auto call(const Use& use) const {  // NOLINT(modernize-use-nodiscard): some uses give nothing.
    const py::gil_scoped_acquire acquire;
    try {
      return use(host_);
    } catch (const py::error_already_set& error) {
      if (!keeps_going_ || !error.matches(PyExc_Exception)) watch_->fail(std::current_exception());
      throw std::runtime_error(error.what());
    }
  }

 private:
  py::object host_;
  std::shared_ptr<Watch> watch_;
  bool keeps_going_ = host_.attr("keeps_going").cast<bool>();
};

}  // namespace mtbo::python
