#pragma once

#include "experiments/plot/page.h"
#include "mtbo/control.h"

namespace mtbo {

/// Returns whether `mtbo reproduce` wrote this folder.
bool is_reproduction(const Path& folder);
/// Marks a folder as a reproduction. Throws InputError if it holds anything else.
void start_reproduction(const Path& folder);

/// Judges the claims of the studies that the folder has, writes claims.csv, and returns the report, whose
/// first section is the claims.
Page judge_reproduction(const Path& folder, const Control& control);

/// Returns a page with the stored verdicts of several reproductions in one table.
Page side_by_side(const std::vector<Path>& folders);

/// Returns the verdicts of a folder's claims.csv with the notes of its page, for a terminal.
std::string claims_as_text(const Path& folder, const Page& page);

}  // namespace mtbo
