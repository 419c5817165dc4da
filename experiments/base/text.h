#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mtbo {

/// Returns the finite number that the whole text spells, or nullopt. A leading plus sign is allowed.
std::optional<double> parse_number(std::string_view text);
/// Returns the shortest text that reads back exactly, or an empty string for a value that is not finite.
std::string format_number(double value);
/// Formats a number for people, with about three significant digits.
std::string format_rounded(double value);
/// Formats a number for people, with enough digits to show a difference of `width`.
std::string format_beside(double value, double width);
/// Returns "value [low, high]", or the value alone if there is no interval.
std::string format_interval(double value, double low, double high);
std::string format_duration(double seconds);

std::string trimmed(std::string_view text);
std::string lower_case(std::string text);
/// Returns the name in lower case, with each run of spaces, hyphens and underscores as one underscore.
std::string normalized(std::string_view name);
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");
/// Removes terminal escape sequences and control characters, but keeps line breaks.
std::string printable(std::string_view text);
/// Replaces control characters, including line breaks, by spaces.
std::string on_one_line(std::string text);
/// Returns the text quoted, on one line and cut short, for use in a message.
std::string excerpt(std::string_view text);
/// Reduces the text to letters, digits and underscores, for use as a file name.
std::string slug(std::string_view text);
/// Quotes the text, if necessary, so that a shell reads it as one word.
std::string shell_word(const std::string& text);
/// Replaces the characters that XML forbids (controls, U+FFFE and U+FFFF), and puts the text on one line.
std::string xml_characters(std::string_view text);

/// Escapes the text for HTML and XML.
std::string escape_markup(std::string_view text);
bool is_utf8(std::string_view text);

/// Returns "did you mean 'x'?" with the nearest choice, followed by all the choices.
std::string suggestion(const std::string& wrong, const std::vector<std::string>& choices);

}  // namespace mtbo
