#include "experiments/bench/client_method.h"

#include <exception>
#include <set>

#include "engine/problem/admission.h"
#include "experiments/base/text.h"
#include "experiments/bench/protocol.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

class Client final : public Method {
 public:
  Client(MethodContext context, std::unique_ptr<Channel> channel, ClientSkills skills)
      : skills_(skills), is_on_calendar_(context.budget.days > 0), channel_(std::move(channel)) {
    std::vector<Simulator>& simulators = context.problem.simulators;
    if (!skills.chooses_sources && !simulators.empty()) simulators = {{"offline", simulators[0].cost}};
    problem_ = context.pool.empty() ? context.problem : box_of(context.problem);
    introduction_ = protocol::start(context);
  }

  ~Client() override {
    if (std::uncaught_exceptions() == 0 && introduction_.empty()) channel_->close();
  }

  void tell(const std::vector<Observation>& observations) override {
    for (const Observation& observation : observations) {
      if (observation.source == Source::kOnline) tested_.insert(observation.arm_name);
    }
    send(protocol::tell(problem_, observations));
  }

  std::vector<Point> ask(const Request& request) override {
    // The schedule itself refuses more arms than slots, in those words.
    const bool fills_slots = is_on_calendar_ && request.source == Source::kOnline;
    return exchange(protocol::ask(problem_, request, is_on_calendar_), [&](std::string_view line) {
      return protocol::read_arms(line, problem_,
                                 fills_slots ? std::numeric_limits<int>::max() : request.count);
    });
  }

  [[nodiscard]] bool knows_sources() const override { return skills_.chooses_sources; }

  std::optional<RoundPlan> plan(const Remainder& left) override {
    return skills_.plans ? exchange(protocol::plan(left), protocol::read_plan) : std::nullopt;
  }

  std::optional<std::vector<Choice>> choose(const Offer& offer) override {
    if (!skills_.chooses_sources) return std::nullopt;
    return exchange(protocol::choose(offer), [&](std::string_view line) {
      return protocol::read_choices(line, problem_, offer.count);
    });
  }

  Recommendation recommend() override {
    Recommendation recommendation = exchange(protocol::kRecommend, [&](std::string_view line) {
      return protocol::read_recommendation(line, problem_);
    });
    for (const std::string& name :
         recommendation.arm_name ? Texts{*recommendation.arm_name} : recommendation.arm_names) {
      if (!tested_.contains(name))
        channel_->fail("recommended " + excerpt(name) + ", which was not tested online");
    }
    return recommendation;
  }

 private:
  void send(std::string_view line) {
    if (!introduction_.empty()) channel_->send(std::exchange(introduction_, ""));
    channel_->send(line);
  }

  template <typename Read>
  std::invoke_result_t<Read, std::string_view> exchange(std::string_view question, const Read& read) {
    send(question);
    const std::string line = channel_->read_line();
    try {
      return read(line);
    } catch (const InputError& error) {
      channel_->fail("gave a bad answer, " + excerpt(line) + ": " + error.what());
      throw;
    }
  }

  Problem problem_;
  ClientSkills skills_;
  bool is_on_calendar_;
  std::unique_ptr<Channel> channel_;
  /// The `start` message is held back until the first other message, so that an unused client is sent
  /// nothing.
  std::string introduction_;
  std::set<std::string> tested_;
};

}  // namespace

std::unique_ptr<Method> make_client(const MethodContext& context, std::unique_ptr<Channel> channel,
                                    ClientSkills skills) {
  return std::make_unique<Client>(context, std::move(channel), skills);
}

}  // namespace mtbo
