#include "experiments/data/logs/world_log.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <cmath>

namespace mtbo {
namespace {

// A world has no dates, so each user's sessions fall on successive days from a fixed one.
std::string date_of(int session) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::year(2000) / 1 / 1) +
                                         std::chrono::days(session)};
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

std::string item_rows(const recsys::Feed& feed, const std::vector<recsys::ItemCounts>& counts) {
  std::string rows;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i].impressions == 0) continue;
    const recsys::Item& item = feed.platform->items()[i];
    // An item's length is a standard normal attribute, which is shown as a duration around one minute.
    rows += fmt::format("{},{},{:.0f},{},{}\n", i, item.topic, 60 * std::exp(0.8 * item.length),
                        counts[i].impressions, fmt::join(counts[i].events, ","));
  }
  return rows;
}

}  // namespace

void write_world_log(const recsys::Feed& feed, const WorldLogOptions& options,
                     const std::function<void(std::string_view)>& write) {
  const RandomStream random = RandomStream(options.seed).child("log").child(feed.platform->options().seed);
  write(fmt::format("{},{}\n", options.is_by_item ? "item,topic,seconds,impressions" : "user,item,date",
                    fmt::join(recsys::kEventNames, ",")));
  if (options.is_by_item) return write(item_rows(feed, recsys::log_items(feed, options.sessions, random)));
  std::vector<std::string> dates;
  recsys::log_impressions(
      feed, options.sessions, random, [&](const std::vector<recsys::LoggedImpression>& portion) {
        std::string rows;
        for (const recsys::LoggedImpression& logged : portion) {
          while (std::ssize(dates) <= logged.session)
            dates.push_back(date_of(static_cast<int>(dates.size())));
          rows += fmt::format("{},{},{}", logged.user, logged.item, dates[logged.session]);
          for (const bool happened : logged.events) rows += happened ? ",1" : ",0";
          rows += '\n';
        }
        write(rows);
      });
}

}  // namespace mtbo
