#include "mtbo/run.h"

#include <fmt/format.h>

#include "experiments/base/text.h"
#include "experiments/store/manifest_file.h"
#include "experiments/study/config/config.h"
#include "experiments/study/folder/tables.h"
#include "experiments/study/runner.h"
#include "experiments/study/study_page.h"

namespace mtbo {

struct Study::State {
  Node config;
  Extensions extensions;
};

Study::Study(State state) : state_(std::make_shared<const State>(std::move(state))) {}

Study Study::load(const std::string& file_or_name, const Extensions& extensions) {
  return Study({load_config(file_or_name), extensions});
}

Study Study::parse(const std::string& text, const Extensions& extensions, const std::string& origin) {
  return Study({parse_config(text, origin), extensions});
}

Study& Study::set(const std::string& key, const std::string& value) {
  State changed = *state_;
  apply_setting(changed.config, key + "=" + value);
  return *this = Study(std::move(changed));
}

void Study::validate() const { static_cast<void>(make_plan(state_->config, state_->extensions)); }

void RunOptions::validate() const {
  control.validate();
  if (shard < 0 || shard >= num_shards)
    throw InputError(
        fmt::format("shard must be from 0 to num_shards - 1, but they are {} and {}", shard, num_shards));
}

Results run(const Study& study, const RunOptions& options) {
  return run_plan(make_plan(study.state().config, study.state().extensions), options);
}

Results load_results(const Path& folder, const Control& control) {
  Session session(control);
  return session.perform([&] { return read_folder(folder, read_manifest(folder), session); });
}

Results refresh(const Path& folder, const Control& control) {
  // The manifest is read first, so that a folder of something else gets no lock file.
  static_cast<void>(read_manifest(folder));
  Session session(control);
  const FolderLock lock(folder);
  return session.perform([&] { return write_tables(folder, read_manifest(folder), session); });
}

bool draw_report(const Results& results, const Path& folder, const Control& control) {
  Session session(control);
  return session.perform([&] { return draw_page(study_page(results), folder, session); });
}

}  // namespace mtbo
