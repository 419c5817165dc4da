// A study in memory, with its scores as numbers.
#include <mtbo/run.h>

#include <iostream>

int main() {
  mtbo::Study study = mtbo::Study::load("hartmann6");
  study.set("seeds", "5").set("methods", "[mtbo, online_only]");
  const mtbo::Results results = mtbo::run(study);
  for (const mtbo::MethodResults& method : results.cells[0].methods) {
    const mtbo::Estimate score = method.score();
    std::cout << method.label << ": " << score.value << " [" << score.low << ", " << score.high << "]\n";
  }
}
