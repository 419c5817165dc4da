#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"

namespace mtbo {

MethodFactory configure_online_only(OptionReader& reader) {
  Recipe recipe = read_recipe(reader, kOnlineOnlyModel);
  recipe.simulates = false;
  return learners_of(recipe);
}

}  // namespace mtbo
