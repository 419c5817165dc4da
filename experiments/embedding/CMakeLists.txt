# Only bindings link this layer, so the shared library leaves it out.
get_property(layers GLOBAL PROPERTY MTBO_LAYERS)
mtbo_add_folder(mtbo_embedding mtbo_study mtbo_advisor)
set_property(GLOBAL PROPERTY MTBO_LAYERS ${layers})
