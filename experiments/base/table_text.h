#pragma once

#include <string>

#include "mtbo/table.h"

namespace mtbo {

Texts texts_of(const std::vector<Field>& row);

/// Returns the table with its columns aligned for a terminal.
std::string as_plain_text(const Table& table);
std::string as_markdown(const Table& table);

}  // namespace mtbo
