#pragma once

#include <string>
#include <vector>

#include "engine/evidence/evidence.h"

namespace mtbo {

/// A spell is an unbroken run of one arm, and each of its readings includes the days of the earlier ones. It
/// lists their records by rising age.
using Spell = std::vector<int>;

/// Returns the spells among the online results of a metric that have an age. An arm starts a new spell where
/// a later trial has it no older than before. Of two readings with the same trial and age, the last is kept.
std::vector<Spell> spells_of(const Evidence& evidence, const std::string& metric);

/// Returns what a reading adds to an earlier one of its spell: the mean, and its errors, over the days
/// between them. Every day is taken to have equal weight.
Observation increment_of(Observation reading, const Observation& earlier);

}  // namespace mtbo
