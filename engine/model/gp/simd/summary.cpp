// With L L^T the prior covariance of the inducing values u, each row is a^T L^-1 u plus noise of a variance
// v, which includes what u leaves unexplained. So the rows' estimate of u has the covariance L B^-1 L^T, with
// B the sum of a a^T / v.

#include "engine/model/sparse/summary.h"

#include <algorithm>
#include <cmath>

#include "engine/model/gp/simd/sites.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/simd/cholesky.h"
#include "mtbo/errors.h"

namespace mtbo {  // NOLINT(modernize-concat-nested-namespaces): a macro opens the next.
MTBO_BEGIN_WIDE
namespace {

// This many rows of 2,000 columns fit in the second-level cache.
constexpr int kRowsInPiece = 48;
constexpr int kPiecesInChunk = 6;
constexpr int kChunk = kRowsInPiece * kPiecesInChunk;

double jitter_of(const Hyperparameters& hyperparameters, int task) {
  return hyperparameters.tasks[task].extra_noise + 1e-8 * hyperparameters.variance(task);
}

void add_gram_in_blocks(const PanelMatrix& factor, int columns, PanelMatrix& sum) {
  const int block = std::max(3, (1 << 16) / (columns * kLanes) / 3 * 3);
  parallel_for((sum.num_panels() + block - 1) / block, [&](int b) {
    add_gram(factor, columns, 1, sum, b * block, std::min((b + 1) * block, sum.num_panels()));
  });
}

class Accumulator {
 public:
  Accumulator(std::span<const Row> rows, int count, const Hyperparameters& hyperparameters)
      : rows_(rows),
        count_(count),
        hyperparameters_(hyperparameters),
        inducing_(rows.first(count)),
        prior_(prior_covariances(hyperparameters, inducing_, inducing_)),
        precision_(count, count),
        pull_(count) {
    for (int i = 0; i < count; ++i) prior_(i, i) += jitter_of(hyperparameters, rows[i].task);
    if (!factorize(prior_, count))
      throw NumericalError("the covariance of the inducing points is not positive definite");
  }

  void add_chunk(int first) {
    PanelMatrix loadings(count_, kChunk);
    PackVector residuals(kChunk);
    parallel_for(kPiecesInChunk, [&](int piece) { load(first, piece * kRowsInPiece, loadings, residuals); });
    add_gram_in_blocks(loadings, kChunk, precision_);
    const PackVector pull = loadings.times(residuals, kChunk);
    for (int p = 0; p < pull.num_packs(); ++p) pull_.pack(p) += pull.pack(p);
  }

  Summary finish() {
    if (!factorize(precision_, count_))
      throw NumericalError("the rows do not determine their inducing points");
    solve_lower(precision_, pull_);
    PanelMatrix& root = prior_;
    for (int i = 0; i < count_; ++i) {
      for (int j = i + 1; j < count_; ++j) root(i, j) = 0;
    }
    solve_rows(precision_, root);
    const PackVector shifts = root.times(pull_, count_);
    PanelMatrix& covariance = precision_ = PanelMatrix(count_, count_);
    add_gram_in_blocks(root, count_, covariance);
    Summary summary;
    std::vector<double> sds;
    for (int i = 0; i < count_; ++i) {
      const TaskTerms& terms = hyperparameters_.tasks[rows_[i].task];
      const double noise = noise_of(rows_[i]);
      summary.rows.push_back({rows_[i].point, rows_[i].task, terms.mean + shifts[i], noise, i});
      sds.push_back(std::sqrt(noise));
      for (int j = 0; j <= i; ++j) summary.noise.lower_triangle.push_back(covariance(i, j) / sds[i] / sds[j]);
    }
    return summary;
  }

 private:
  [[nodiscard]] double noise_of(const Row& row) const {
    return std::max(hyperparameters_.tasks[row.task].noise_variance(row.noise_variance),
                    jitter_of(hyperparameters_, row.task));
  }

  // Writes a / sqrt(v) and (y - mean) / sqrt(v) of one piece, from the chunk's column `offset` on.
  void load(int first, int offset, PanelMatrix& loadings, PackVector& residuals) const {
    const int begin = first + offset;
    const int size = std::min(kRowsInPiece, static_cast<int>(rows_.size()) - begin);
    if (size <= 0) return;
    PanelMatrix whitened = prior_covariances(hyperparameters_, Sites(rows_.subspan(begin, size)), inducing_);
    for (int i = begin; i < std::min(begin + size, count_); ++i)
      whitened(i - begin, i) += jitter_of(hyperparameters_, rows_[i].task);
    solve_rows(prior_, whitened);
    const PackVector explained = whitened.squared_norms(count_);
    for (int k = 0; k < size; ++k) {
      const Row& row = rows_[begin + k];
      const TaskTerms& terms = hyperparameters_.tasks[row.task];
      const double jitter = jitter_of(hyperparameters_, row.task);
      const double unexplained = std::max(0.0, hyperparameters_.variance(row.task) + jitter - explained[k]);
      const double weight = 1 / std::sqrt(noise_of(row) + unexplained);
      residuals[offset + k] = weight * (row.value - terms.mean);
      for (int j = 0; j < count_; ++j) loadings(j, offset + k) = weight * whitened(k, j);
    }
  }

  std::span<const Row> rows_;
  int count_;
  const Hyperparameters& hyperparameters_;
  Sites inducing_;
  PanelMatrix prior_;
  /// These accumulate B and the sum of a (y - mean) / v, in the notation at the top of the file.
  PanelMatrix precision_;
  PackVector pull_;
};

}  // namespace

Summary summarize_rows(std::span<const Row> rows, int count, const Hyperparameters& hyperparameters) {
  Accumulator accumulator(rows, count, hyperparameters);
  for (int first = 0; first < std::ssize(rows); first += kChunk) accumulator.add_chunk(first);
  return accumulator.finish();
}

MTBO_END_WIDE
}  // namespace mtbo
