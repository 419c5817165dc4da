#include "experiments/store/record.h"

#include <fmt/format.h>

#include "experiments/base/text.h"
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
  if (record.failure) body["failure"] = *record.failure;
  for (const auto& [name, table] : record.output.tables) {
    body["tables"][name] = {{"columns", table.columns}, {"rows", table.rows}};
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
                     .cpu_seconds = body.at("cpu_seconds"),
                     .wall_seconds = body.at("wall_seconds"),
                     .output = {.round = body.at("round")}};
    if (body.contains("failure")) record.failure = body["failure"].get<std::string>();
    for (const auto& item : body.at("tables").items()) {
      const Table& table = record.output.tables[item.key()] = {item.value().at("columns"),
                                                               item.value().at("rows"), "a run record"};
      for (const Texts& row : table.rows) {
        if (row.size() != table.columns.size()) return std::nullopt;
      }
    }
    return record;
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

Path record_path(const Path& folder, const StoredCell& cell, const StoredMethod& method, int seed) {
  // Slugs are for people; the digest keeps apart the labels and sweep points that share one.
  const std::string identity = digest_of(Json{cell.key(), method.label}.dump());
  const std::string stem = slug(method.label.empty() ? cell.scenario : cell.scenario + "_" + method.label);
  return folder / "runs" / (stem + "_" + identity) / fmt::format("{}.json", seed);
}

std::optional<RunRecord> read_record(const Path& folder, const StoredCell& cell, const StoredMethod& method,
                                     int seed) {
  const Path path = record_path(folder, cell, method, seed);
  if (!std::filesystem::exists(path)) return std::nullopt;
  std::optional<RunRecord> record = decode_record(read_file(path));
  if (record && record->digest != method.digest) {
    throw InputError(path.string() +
                     ": its digest differs from the manifest's, so it comes from other settings, files or "
                     "another program");
  }
  return record;
}

void write_record(const Path& path, const RunRecord& record) {
  std::filesystem::create_directories(path.parent_path());
  write_file(path, encode_record(record));
}

}  // namespace mtbo
