#pragma once

/// These functions handle the particulars of the tables that Optuna and Ax export.

#include "experiments/bench/problem_format.h"
#include "experiments/data/sheet.h"

namespace mtbo {

/// Up to Optuna 4, one column has a trial's constraints as a list. Later versions add `:NAME` for each one.
inline constexpr const char* kOptunaConstraints = "system_attrs_constraints";

bool is_from_optuna(const Sheet& sheet);
bool is_from_ax(const Sheet& sheet);
/// Returns whether the sheet has only the columns of Ax's `Data.df`, which lack the parameters.
bool is_ax_data(const Sheet& sheet);

/// Adds the constraints of an Optuna study to the problem, as metrics that must be at most 0. Returns their
/// names.
Texts add_optuna_constraints(const Sheet& sheet, Problem& problem);
/// Returns the place in Optuna's list of constraints that a metric's name stands for, if it stands for one.
std::optional<std::size_t> place_among_constraints(const std::string& metric);
/// Returns the entries of a cell that holds a Python list or tuple.
Texts entries_of_list(const std::string& cell);

}  // namespace mtbo
