#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace mtbo {

/// On standard error: a bar on a terminal, and a line now and then in a log.
class Progress {
 public:
  Progress(std::string subject, std::size_t total, bool quiet);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Safe from several threads.
  void advance();

 private:
  using Clock = std::chrono::steady_clock;
  void show();

  std::string subject_;
  std::size_t total_;
  std::size_t done_ = 0;
  bool quiet_;
  bool terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
  std::mutex mutex_;
};

}  // namespace mtbo
