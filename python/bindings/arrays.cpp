// This file converts arms and tables to and from NumPy arrays and Python lists.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "mtbo/errors.h"
#include "python/bindings/bindings.h"

namespace mtbo::python {
namespace {

py::buffer array_of(const std::vector<double>& values, const py::tuple& shape) {
  py::buffer array = py::module_::import("numpy").attr("empty")(shape);
  std::ranges::copy(values, static_cast<double*>(array.request(true).ptr));
  return array;
}

}  // namespace

std::vector<Point> points_of(const Matrix& arms, const Problem& problem) {
  const py::buffer_info view = arms.request();
  if (view.ndim != 2 || view.shape[1] != problem.dimensions() || view.format != "d")
    throw InputError(fmt::format("arms must be floats of the shape (n, {})", problem.dimensions()));
  std::vector points(view.shape[0], Point(view.shape[1]));
  for (py::ssize_t i = 0; i < view.shape[0]; ++i) {
    for (py::ssize_t j = 0; j < view.shape[1]; ++j)
      std::memcpy(&points[i][j],
                  static_cast<const char*>(view.ptr) + i * view.strides[0] + j * view.strides[1],
                  sizeof(double));
  }
  return points;
}

Matrix matrix_of(const std::vector<std::vector<double>>& rows, std::size_t columns) {
  std::vector<double> values;
  values.reserve(rows.size() * columns);
  for (const std::vector<double>& row : rows) std::copy_n(row.begin(), columns, std::back_inserter(values));
  return array_of(values, py::make_tuple(rows.size(), columns));
}

py::dict dict_of(const embedding::Columns& columns) {
  py::dict all;
  for (const auto& [name, values, has_integers] : columns) {
    if (const auto* numbers = std::get_if<std::vector<double>>(&values)) {
      const py::object array = array_of(*numbers, py::make_tuple(numbers->size()));
      all[py::str(name)] = has_integers ? array.attr("astype")("int64") : array;
    } else {
      all[py::str(name)] = py::cast(values);
    }
  }
  return all;
}

}  // namespace mtbo::python
