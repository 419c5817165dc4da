#pragma once

/// The module mtbo._core converts between Python and experiments/embedding. Only the Python package calls it,
/// so its names may change.

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "experiments/embedding/basics.h"

namespace mtbo::python {

namespace py = pybind11;
using embedding::source_named;

/// A matrix is a NumPy array with a row for each arm. Arrays cross by the buffer protocol alone, because
/// pybind11's own arrays depend on the binary layout of NumPy's types, which NumPy 2 changed.
using Matrix = py::buffer;

/// Throws InputError unless each row has a float for each parameter.
std::vector<Point> points_of(const Matrix& arms, const Problem& problem);
Matrix matrix_of(const std::vector<std::vector<double>>& rows, std::size_t columns);
/// Returns each column as an array of numbers or a list of other values.
py::dict dict_of(const embedding::Columns& columns);

void bind_advice(py::module_& module);
void bind_model(py::module_& module);
void bind_results(py::module_& module);
void bind_study(py::module_& module);

}  // namespace mtbo::python
