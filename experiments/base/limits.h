#pragma once

#include <cstddef>

/// Input past these limits is refused before any work starts. docs/reference/limits.md lists them.
namespace mtbo::limits {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

constexpr std::size_t kConfigBytes = kMebibyte;
constexpr std::size_t kExpandedConfigBytes = 2 * kMebibyte;
constexpr std::size_t kNesting = 32;
constexpr std::size_t kLabelBytes = 200;
constexpr std::size_t kMethods = 100;
constexpr std::size_t kCells = 1000;
constexpr int kWorlds = 10'000;
constexpr double kWorldMegabytes = 1500;
constexpr int kObservations = 3000;
constexpr int kOfflineObservations = 100'000;
constexpr int kShortlist = 100;
constexpr int kDays = 1000;
constexpr int kRuns = 1'000'000;
constexpr int kSeed = 1'000'000'000;
constexpr int kThreads = 1024;
constexpr std::size_t kProtocolLineBytes = kMebibyte;

constexpr std::size_t kDataBytes = 64 * kMebibyte;
constexpr std::size_t kDataRows = 500'000;
constexpr std::size_t kDataCells = 12'000'000;
constexpr std::size_t kPredictions = 100'000;
constexpr std::size_t kColumns = 2000;
constexpr std::size_t kParameters = 100;
constexpr std::size_t kChoices = 100;
constexpr int kCoordinates = 300;
constexpr std::size_t kSimulators = 20;
constexpr std::size_t kMetrics = 50;
constexpr int kTrials = 300;
constexpr int kSuggestions = 500;

constexpr int kTopics = 1000;
constexpr double kLoggedSessions = 1e12;

constexpr std::size_t kStoredBytes = 2048 * kMebibyte;

}  // namespace mtbo::limits
