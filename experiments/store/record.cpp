#include "experiments/store/record.h"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/base/files.h"
#include "experiments/base/json.h"
#include "experiments/base/table_text.h"
#include "experiments/store/migrations.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

std::string wrap(std::string_view body) {
  return fmt::format("{{\"checksum\":\"{}\",\"run\":{}}}\n", digest_of(body), body);
}

}  // namespace

std::string encode_record(const RunRecord& record) {
  Json body{{"digest", record.digest},
            {"round", record.output.round},
            {"cpu_seconds", record.cpu_seconds},
            {"wall_seconds", record.wall_seconds},
            {"tables", Json::object()}};
  if (record.seed) body["seed"] = *record.seed;
  if (record.partial) body["partial"] = true;
  if (!record.messages.empty()) body["messages"] = record.messages;
  if (record.failure) body["failure"] = *record.failure;
  for (const auto& [name, table] : record.output.tables) {
    Json& rows = (body["tables"][name] = {{"columns", table.columns}, {"rows", Json::array()}})["rows"];
    for (const auto& row : table.rows) rows.push_back(texts_of(row));
  }
  // A failure may quote bytes that are not UTF-8.
  return wrap(body.dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::optional<RunRecord> decode_record(std::string_view text) {
  static const std::size_t wrapping = wrap("").size();
  if (text.size() < wrapping) return std::nullopt;
  const std::string_view content = text.substr(wrapping - 2, text.size() - wrapping);
  if (wrap(content) != text) return std::nullopt;
  try {
    const Json body = parse_json(content);
    RunRecord record{.digest = body.at("digest"),
                     .cpu_seconds = number_in(body.at("cpu_seconds")),
                     .wall_seconds = number_in(body.at("wall_seconds")),
                     .output = {.round = body.at("round")},
                     .partial = body.value("partial", false),
                     .messages = body.value("messages", "")};
    if (body.contains("seed")) record.seed = body["seed"].get<int>();
    if (body.contains("failure")) record.failure = body["failure"].get<std::string>();
    for (const auto& item : body.at("tables").items()) {
      Table& table = record.output.tables[item.key()] = {
          migrate_columns(item.key(), item.value().at("columns")), {}, "a run record"};
      for (const Json& row : item.value().at("rows")) {
        if (row.size() != table.columns.size()) return std::nullopt;
        table.add(row.get<Texts>(), {});
      }
    }
    return record;
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

bool same_results(const RunRecord& first, const RunRecord& second) {
  if (first.failure || second.failure) return first.failure && second.failure;
  for (const auto& [name, one] : first.output.tables) {
    if (!second.output.tables.contains(name)) continue;
    const Table& other = second.output.tables.at(name);
    if (one.rows.size() != other.rows.size()) return false;
    for (const std::string& column : one.columns) {
      if (!other.has(column)) continue;
      const auto in = [&](const Table& table) {
        return [place = table.index(column)](const auto& row) { return row[place]; };
      };
      if (!std::ranges::equal(one.rows, other.rows, {}, in(one), in(other))) return false;
    }
  }
  return true;
}

}  // namespace mtbo
