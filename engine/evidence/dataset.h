#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "mtbo/problem.h"

namespace mtbo {

/// The task whose values count: online, without any trial's offset.
inline constexpr int kOnlineTask = 0;

struct Units {
  double centre = 0;
  double spread = 1;
};

/// The covariance of the noise of a summary's rows, in units of their own noise sds. summary.h makes it.
struct SummaryNoise {
  /// By rows.
  std::vector<double> lower_triangle;

  [[nodiscard]] double between(std::size_t first, std::size_t second) const {
    const auto [column, row] = std::minmax(first, second);
    return lower_triangle[row * (row + 1) / 2 + column];
  }
};

struct Task {
  Source source = Source::kOnline;
  int trial_index = 0;
  int simulator = 0;
  /// Those that a fit standardizes by, in place of the mean and sd of the source's rows.
  std::optional<Units> units{};
  /// Shared by the tasks of a source that is summarized.
  std::shared_ptr<const SummaryNoise> summary{};

  [[nodiscard]] bool shares_source(const Task& other) const {
    return source == other.source && simulator == other.simulator;
  }
};

struct Row {
  /// In the unit cube.
  Point point;
  int task = kOnlineTask;
  double value = 0;
  /// NaN if unknown.
  double noise_variance = 0;
  /// Negative for a plain result. In a summary, `noise_variance` is that of one plain result.
  int place_in_summary = -1;
};

/// The observations of one metric. Rows may come in any order, and a task may have none.
struct Dataset {
  int dimensions = 0;
  /// Online tasks first, then the batches of one simulator after another.
  std::vector<Task> tasks{Task{}};
  std::vector<Row> rows{};

  [[nodiscard]] int size() const { return static_cast<int>(rows.size()); }
  [[nodiscard]] int num_tasks() const { return static_cast<int>(tasks.size()); }
  [[nodiscard]] Source source(const Row& row) const { return tasks[row.task].source; }
  [[nodiscard]] bool has_summary() const {
    return std::ranges::any_of(tasks, [](const Task& task) { return task.summary != nullptr; });
  }
  [[nodiscard]] std::vector<int> indices(Source wanted) const;
  [[nodiscard]] int count(Source wanted) const { return static_cast<int>(indices(wanted).size()); }

  /// The same tasks with the given rows alone, or with all the others.
  [[nodiscard]] Dataset select(const std::vector<int>& chosen) const;
  [[nodiscard]] Dataset without(const std::vector<int>& dropped) const;
  /// The rows of one source. Offline rows come back as online ones, with the first batch as task
  /// 0, so that a model of them takes the simulator for the truth.
  [[nodiscard]] Dataset only(Source wanted) const;
  /// Those that have a task.
  [[nodiscard]] std::vector<int> simulators() const;
  /// The online tasks and those of one simulator, with their rows.
  [[nodiscard]] Dataset with_simulator(int simulator) const;

  /// With all simulator batches as one task.
  [[nodiscard]] Dataset pool_batches() const;
};

}  // namespace mtbo
