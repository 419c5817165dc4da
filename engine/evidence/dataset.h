#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "engine/problem/source_id.h"
#include "mtbo/estimate.h"

namespace mtbo {

/// A model's online predictions are those of this task, which has no offset.
inline constexpr int kOnlineTask = 0;

/// A fit subtracts `centre` from the values, and divides them by `spread`.
struct Units {
  double centre = 0;
  double spread = 1;
};

/// The noise covariance of the rows that summarize a large source, in units of their own noise sds.
struct SummaryNoise {
  /// The lower triangle is stored row by row.
  std::vector<double> lower_triangle;

  [[nodiscard]] double between(std::size_t first, std::size_t second) const {
    const auto [column, row] = std::minmax(first, second);
    return lower_triangle[row * (row + 1) / 2 + column];
  }
};

/// A group of trials from one source that share a level. A multi-task model has one output for each task.
struct Task {
  Source source = Source::kOnline;
  int trial_index = 0;
  int simulator = 0;
  /// If these are set, a fit standardizes by them and not by the mean and sd of the source's rows.
  std::optional<Units> units{};
  /// The tasks of a summarized source share this noise covariance.
  std::shared_ptr<const SummaryNoise> summary{};
  /// This is the sd of the task's offset from the first task of its source. If it is NaN, it is fitted.
  double offset_sd = kNaN;

  [[nodiscard]] bool shares_source(const Task& other) const {
    return source == other.source && simulator == other.simulator;
  }
};

struct Row {
  /// The point lies in the unit cube.
  Point point;
  int task = kOnlineTask;
  double value = 0;
  /// The variance is NaN if it is unknown.
  double noise_variance = 0;
  /// This indexes SummaryNoise, and is negative for a plain result. In a summary, `noise_variance` is still
  /// that of one plain result.
  int place_in_summary = -1;
  /// The value is a mean over the days between these ages of its arm. Both are 0 for a value of the long run.
  double from_day = 0;
  double to_day = 0;
};

/// The rows of one metric that a model fits. Rows may come in any order, and a task may have none.
struct Dataset {
  int dimensions = 0;
  /// The online tasks come first, followed by the tasks of each simulator in turn.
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
  /// Returns the point of each online row, or of each offline row.
  [[nodiscard]] std::vector<Point> points(Source wanted) const;
  /// Returns the simulators that have a task.
  [[nodiscard]] std::vector<int> simulators() const;
  /// Returns the task that stands for a source's next result: task 0 online, and a simulator's latest batch.
  [[nodiscard]] std::optional<int> task_of(SourceId wanted) const;

  /// Returns a copy with the same tasks and only the chosen rows.
  [[nodiscard]] Dataset select(const std::vector<int>& chosen) const;
  /// Returns a copy with the same tasks and all rows but the dropped ones.
  [[nodiscard]] Dataset without(const std::vector<int>& dropped) const;
  /// Returns the online rows, or the offline rows. Offline rows are relabelled as online ones, with the first
  /// batch as task 0, so that a model of them treats the simulator as the truth.
  [[nodiscard]] Dataset only(Source wanted) const;
  /// Returns the online tasks and those of one simulator, with their rows.
  [[nodiscard]] Dataset with_simulator(int simulator) const;
  /// Returns a copy in which the batches of each simulator form one task.
  [[nodiscard]] Dataset pool_batches() const;
};

}  // namespace mtbo
