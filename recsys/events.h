#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mtbo::recsys {

enum Event : std::uint8_t { kClick, kLike, kComment, kShare, kLongView, kHide };
inline constexpr int kNumEvents = 6;
template <typename Value>
using PerEvent = std::array<Value, kNumEvents>;

inline constexpr PerEvent<std::string_view> kEventNames{"click", "like",      "comment",
                                                        "share", "long_view", "hide"};

enum ItemType : std::uint8_t { kPhoto, kVideo, kLink, kText };
inline constexpr int kNumTypes = 4;

struct Metric {
  std::string_view name;
  PerEvent<float> weights;
};

inline constexpr int kNumMetrics = 7;
template <typename Value>
using PerMetric = std::array<Value, kNumMetrics>;

/// MSI stands for meaningful social interactions.
inline constexpr PerMetric<Metric> kMetrics{{{"msi", {0, 1, 5, 5, 0, 0}},
                                             {"clicks", {1, 0, 0, 0, 0, 0}},
                                             {"likes", {0, 1, 0, 0, 0, 0}},
                                             {"comments", {0, 0, 1, 0, 0, 0}},
                                             {"shares", {0, 0, 0, 1, 0, 0}},
                                             {"long_views", {0, 0, 0, 0, 1, 0}},
                                             {"hides", {0, 0, 0, 0, 0, 1}}}};

}  // namespace mtbo::recsys
