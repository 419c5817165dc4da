#pragma once

#include <vector>

#include "mtbo/method.h"

namespace mtbo {

MethodFactory configure_adaptive(OptionReader& reader);
MethodFactory configure_auto(OptionReader& reader);
MethodFactory configure_constant(OptionReader& reader);
MethodFactory configure_fast_and_slow(OptionReader& reader);
MethodFactory configure_long_tests(OptionReader& reader);
MethodFactory configure_mf_kg(OptionReader& reader);
MethodFactory configure_mf_mes(OptionReader& reader);
MethodFactory configure_mtbo(OptionReader& reader);
MethodFactory configure_mtbo_2019(OptionReader& reader);
MethodFactory configure_online_only(OptionReader& reader);
MethodFactory configure_simulator_only(OptionReader& reader);
MethodFactory configure_screen(OptionReader& reader);
MethodFactory configure_sobol(OptionReader& reader);
MethodFactory configure_target_aware(OptionReader& reader);

inline MethodEntry with_several_objectives(MethodEntry entry) {
  entry.takes_several_objectives = true;
  return entry;
}

inline std::vector<MethodEntry> built_in_methods() {
  return {
      with_several_objectives(
          {"auto", "the method to use without knowing how good the simulator is", configure_auto, 4, true}),
      with_several_objectives({"adaptive", "a multi-task GP that lets the simulator be useless or misleading",
                               configure_adaptive, 2}),
      with_several_objectives({"mtbo", "Algorithm 1 of the paper, with modern defaults", configure_mtbo, 2}),
      {"mtbo_2019", "Algorithm 1 with the settings of the authors' 2019 code", configure_mtbo_2019, 2},
      with_several_objectives({"online_only", "a single-task GP that ignores the simulator",
                               configure_online_only, 2, false, false}),
      {"simulator_only", "optimizes the simulator and confirms online", configure_simulator_only, 2},
      with_several_objectives({"sobol", "quasi-random online tests", configure_sobol, 2, false, false}),
      {"mf_mes", "multi-fidelity max-value entropy search, for each unit of cost", configure_mf_mes, 2},
      {"mf_kg", "the multi-fidelity knowledge gradient, for each unit of cost", configure_mf_kg, 2},
      {"target_aware", "frozen GPs of the simulators, weighted, plus a GP of the rest",
       configure_target_aware, 2},
      {"screen", "optimizes the cheapest useful simulator, then tests its best online", configure_screen, 2},
      {"long_tests", "on a calendar, noisy EI on arms that each run for test_days", configure_long_tests, 1,
       false, false},
      {"fast_and_slow", "on a calendar, long and short tests that a target-aware model joins",
       configure_fast_and_slow},
      {"constant", "tests and recommends one given arm: the control of a suite", configure_constant, 1, false,
       false},
  };
}

}  // namespace mtbo
