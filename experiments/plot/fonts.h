#pragma once

namespace mtbo {

/// Returns whether an installed font has the letter. Beyond Latin, Greek and Cyrillic, it asks fontconfig's
/// program `fc-list`, and is false without that.
bool has_font(char32_t letter);

}  // namespace mtbo
