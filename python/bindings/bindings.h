#pragma once

/// The module mtbo._core. Only the Python package calls it, so its names may change.

#include <pybind11/functional.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "mtbo/problem.h"
#include "mtbo/table.h"

namespace mtbo::python {

namespace py = pybind11;

/// Arms, or values, in rows.
using Matrix = py::array_t<double, py::array::c_style | py::array::forcecast>;

/// Throws InputError unless each row has a number for each parameter.
std::vector<Point> points_of(const Matrix& arms, const Problem& problem);
Matrix matrix_of(const std::vector<std::vector<double>>& rows, std::size_t columns);
/// By column: an array if every field is a number or missing, else a list of texts.
py::dict columns_of(const Table& table, Texts text_columns = {});
/// 0 is online. Throws InputError.
int source_named(const Problem& problem, const std::string& name);

void bind_advice(py::module_& module);
void bind_model(py::module_& module);
void bind_results(py::module_& module);
void bind_study(py::module_& module);

}  // namespace mtbo::python
