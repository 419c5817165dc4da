#pragma once

#include "recsys/events.h"

namespace mtbo::recsys {

/// A matrix with a row and a column for each event.
using EventMatrix = PerEvent<PerEvent<double>>;

inline constexpr EventMatrix kIdentity{
    {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 0, 1}, {0, 0, 0, 0, 0, 1}}};

PerEvent<double> times(const EventMatrix& matrix, const PerEvent<double>& vector);
EventMatrix times(const EventMatrix& first, const EventMatrix& second);

/// Raises a symmetric matrix to a power. Eigenvalues below `least` are first raised to it.
EventMatrix power_of(const EventMatrix& symmetric, double exponent, double least = 1e-8);
double least_eigenvalue(const EventMatrix& symmetric);

/// Returns a valid correlation matrix near the given one, whose entries may contradict each other.
EventMatrix consistent(const EventMatrix& correlations);
EventMatrix covariance_of(const EventMatrix& correlations, const PerEvent<double>& sds);

}  // namespace mtbo::recsys
