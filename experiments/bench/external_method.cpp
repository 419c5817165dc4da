#include "experiments/bench/external_method.h"

#include <exception>
#include <set>

#include "engine/model/admission.h"
#include "experiments/base/child_process.h"
#include "experiments/base/files.h"
#include "experiments/base/text.h"
#include "experiments/bench/protocol.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

class External final : public Method {
 public:
  External(const MethodContext& context, const std::vector<std::string>& command, double timeout,
           bool chooses_sources)
      : problem_(context.pool.empty() ? context.problem : box_of(context.problem)),
        chooses_sources_(chooses_sources),
        child_(command, ChildProcess::Seconds(timeout), ".", context.stop) {
    if (!chooses_sources) problem_.simulators = Problem().simulators;
    child_.send(protocol::start(context, chooses_sources));
  }

  ~External() override {
    if (std::uncaught_exceptions() > 0) return;
    try {
      child_.send(protocol::kStop);
      child_.finish(ChildProcess::Seconds(2));
    } catch (const ChildError&) {  // NOLINT(bugprone-empty-catch): it has given every answer, and may leave.
    }
  }

  void tell(const std::vector<Observation>& observations) override {
    for (const Observation& observation : observations) {
      if (observation.source == Source::kOnline) tested_.insert(observation.arm_name);
    }
    child_.send(protocol::tell(problem_, observations));
  }

  std::vector<Point> ask(const Request& request) override {
    return exchange(protocol::ask(problem_, request), [&](std::string_view line) {
      return protocol::read_arms(line, problem_, request.count);
    });
  }

  [[nodiscard]] bool knows_sources() const override { return chooses_sources_; }

  std::optional<std::vector<Choice>> choose(const Offer& offer) override {
    if (!chooses_sources_) return std::nullopt;
    return exchange(protocol::choose(offer), [&](std::string_view line) {
      return protocol::read_choices(line, problem_, offer.count);
    });
  }

  Recommendation recommend() override {
    Recommendation recommendation = exchange(protocol::kRecommend, protocol::read_recommendation);
    if (recommendation.arm_name && !tested_.contains(*recommendation.arm_name)) {
      child_.fail("recommended " + excerpt(*recommendation.arm_name) + ", which was not tested online");
    }
    return recommendation;
  }

 private:
  template <typename Read>
  std::invoke_result_t<Read, std::string_view> exchange(std::string_view question, const Read& read) {
    child_.send(question);
    const std::string line = child_.read_line();
    try {
      return read(line);
    } catch (const InputError& error) {
      child_.fail("gave a bad answer, " + excerpt(line) + ": " + error.what());
    }
  }

  Problem problem_;
  bool chooses_sources_;
  ChildProcess child_;
  std::set<std::string> tested_;
};

bool names_a_script(const std::string& word) {
  const std::set<Path> extensions{".py", ".sh", ".R", ".jl", ".js"};
  return word.find_first_of(" =") == std::string::npos && extensions.contains(Path(word).extension());
}

}  // namespace

MethodFactory configure_external(OptionReader& reader) {
  const std::vector<std::string> command = reader.texts("command");
  const double timeout = reader.number("timeout", 600, {0.01, 1e6});
  const bool chooses_sources = reader.flag("chooses_sources", false);
  if (command.empty()) reader.refuse("command", "an external method needs one, as in [python3, mine.py]");
  if (find_program(command[0]).empty())
    reader.refuse("command", "there is no program " + excerpt(command[0]));
  // Most likely the wrong current folder; and a script that appeared later would not be watched for changes.
  if (command.size() > 1 && names_a_script(command[1]) && !std::filesystem::exists(command[1])) {
    reader.refuse("command",
                  "there is no script " + excerpt(command[1]) + "; paths start from the current folder");
  }
  // It changes no finished run, so runs that passed it may be tried again with a longer one.
  reader.exempt("timeout");
  reader.program_file(command[0], find_program(command[0]));
  for (const std::string& word : command) {
    for (const std::string& name : {word, word.substr(word.find('=') + 1)}) {
      std::error_code ignored;
      if (std::filesystem::is_regular_file(name, ignored)) reader.program_file(name, name);
    }
  }
  return [=](const MethodContext& context) {
    return std::make_unique<External>(context, command, timeout, chooses_sources);
  };
}

}  // namespace mtbo
