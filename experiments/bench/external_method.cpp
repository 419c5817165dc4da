#include "experiments/bench/external_method.h"

#include <cstdlib>
#include <set>

#include "experiments/base/child_process.h"
#include "experiments/base/files.h"
#include "experiments/base/json.h"
#include "experiments/base/text.h"
#include "experiments/bench/client_method.h"
#include "experiments/bench/protocol.h"

namespace mtbo {
namespace {

constexpr double kUsualTimeout = 600;
constexpr Range kTimeouts{0.01, 1e6};

class ChildChannel final : public Channel {
 public:
  ChildChannel(const std::vector<std::string>& command, double timeout, const MethodContext& context)
      : child_(command, ChildProcess::Seconds(timeout), ".", context.stop), keep_(context.keep_messages) {}

  ~ChildChannel() override {
    if (keep_) keep_(child_.standard_error());
  }

  void send(std::string_view line) override { child_.send(line); }

  std::string read_line() override {
    std::string line = child_.read_line();
    if (!Json::accept(with_null_for_nan(line)) && !trimmed(line).starts_with('{')) {
      fail("printed a stray line, " + excerpt(line) +
           ", where an answer was due. Its standard output is the protocol's alone; print to standard error");
    }
    return line;
  }

  [[noreturn]] void fail(const std::string& cause) override { child_.fail(cause); }

  void close() override {
    try {
      child_.send(protocol::kStop);
      child_.finish(ChildProcess::Seconds(2));
    } catch (const ChildError&) {  // NOLINT(bugprone-empty-catch): it has given every answer, and may leave.
    }
  }

 private:
  ChildProcess child_;
  std::function<void(const std::string&)> keep_;
};

MethodFactory child_factory(const std::vector<std::string>& command, double timeout, ClientSkills skills) {
  return [=](const MethodContext& context) {
    return make_client(context, std::make_unique<ChildChannel>(command, timeout, context), skills);
  };
}

double read_timeout(OptionReader& reader) {
  const double timeout = reader.number("timeout", kUsualTimeout, kTimeouts);
  // The timeout changes no finished run, so runs that exceeded it may be tried again with a longer one.
  reader.exempt("timeout");
  return timeout;
}

bool names_a_script(const std::string& word) {
  const std::set<Path> extensions{".py", ".sh", ".R", ".jl", ".js"};
  return word.find_first_of(" =") == std::string::npos && extensions.contains(Path(word).extension());
}

}  // namespace

MethodFactory configure_child_class(OptionReader& reader, const std::string& name) {
  ClassOptions options(reader);
  const char* chosen = std::getenv("MTBO_PYTHON");
  std::vector<std::string> command{chosen == nullptr ? "python3" : chosen, "-m", "mtbo.client", name};
  try {
    // Without keywords, the client describes the class and ends. A short timeout is for answers, not for
    // imports.
    options.take_description(
        reader,
        ChildProcess(command, ChildProcess::Seconds(std::max(options.timeout, kUsualTimeout))).read_line());
  } catch (const ChildError& error) {
    reader.refuse("name", excerpt(name) +
                              " needs a Python that imports it and mtbo. MTBO_PYTHON chooses one. With " +
                              command[0] + ", " + error.what());
  }
  command.push_back(options.keywords);
  return child_factory(command, options.timeout, options.skills);
}

MethodFactory configure_external(OptionReader& reader) {
  const std::vector<std::string> command = reader.texts("command");
  const double timeout = read_timeout(reader);
  const ClientSkills skills{reader.flag("chooses_sources", false), reader.flag("plans", false)};
  reader.flag("uses_simulators", true);
  if (command.empty()) reader.refuse("command", "an external method needs one, as in [python3, mine.py]");
  if (find_program(command[0]).empty())
    reader.refuse("command", "there is no program " + excerpt(command[0]));
  // A missing script most likely means the wrong current folder. If it appeared later, it would not be
  // watched for changes.
  if (command.size() > 1 && names_a_script(command[1]) && !std::filesystem::exists(command[1])) {
    reader.refuse("command",
                  "there is no script " + excerpt(command[1]) + "; paths start from the current folder");
  }
  reader.program_file(command[0], find_program(command[0]));
  for (const std::string& word : command) {
    for (const std::string& name : {word, word.substr(word.find('=') + 1)}) {
      std::error_code ignored;
      if (std::filesystem::is_regular_file(name, ignored)) reader.program_file(name, name);
    }
  }
  return child_factory(command, timeout, skills);
}

ClassOptions::ClassOptions(OptionReader& reader)
    : is_timeout_given(reader.optional_number("timeout", kTimeouts).has_value()),
      timeout(read_timeout(reader)) {
  Json texts = Json::object();
  for (const auto& [key, text, is_quoted] : reader.named_texts("options")) {
    if (key.empty()) reader.refuse("options", "must be keys with values, as in {beta: 2}");
    texts[key] = is_quoted ? Json(text).dump() : text;
  }
  keywords = texts.dump();
}

void ClassOptions::take_description(OptionReader& reader, const std::string& description) {
  const Json described = parse_json(description);
  for (const auto& part : described.at("code").items()) reader.program_text(part.key(), part.value());
  skills = {described.at("knows_sources"), described.at("plans")};
  reader.flag("uses_simulators", described.at("uses_simulators"));
}

}  // namespace mtbo
