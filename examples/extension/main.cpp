// Every command of mtbo, with one more method and one more scenario for configs to name.

#include <mtbo/study.h>

#include "hill.h"
#include "optimist.h"

int main(int count, char** arguments) {
  const mtbo::Extensions extensions{
      .methods = {{"optimist", "upper confidence bounds of a multi-task GP", configure_optimist}},
      .scenarios = {{"hill", "one peak, which the simulator misplaces", configure_hill}}};
  return mtbo::run_command({arguments + 1, arguments + count}, extensions);
}
