#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mtbo {

/// A finite number that fills the whole text, with an optional plus sign.
std::optional<double> parse_number(std::string_view text);
/// The shortest text that reads back exactly; empty for a value that is not finite.
std::string format_number(double value);
/// For people: about three significant digits.
std::string format_rounded(double value);
/// The same, but with the digits to show a difference of `width`.
std::string format_beside(double value, double width);
/// "value [low, high]", or the value alone where there is no interval.
std::string format_interval(double value, double low, double high);
std::string format_duration(double seconds);

std::string trimmed(std::string_view text);
std::string lower_case(std::string text);
/// In lower case, with runs of spaces, hyphens and underscores as one underscore.
std::string normalized(std::string_view name);
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");
/// Without anything that a terminal would obey, but for line breaks.
std::string printable(std::string_view text);
/// Control characters become spaces.
std::string on_one_line(std::string text);
/// In quotes, on one line and cut short, for a message.
std::string excerpt(std::string_view text);
/// Letters, digits and underscores, for a file name.
std::string slug(std::string_view text);
/// As one word of a shell command.
std::string shell_word(const std::string& text);
/// On one line, and without the two characters that XML forbids besides controls.
std::string xml_characters(std::string_view text);

/// For HTML and XML.
std::string escape_markup(std::string_view text);
bool is_utf8(std::string_view text);

/// "did you mean 'x'?" with the nearest choice, then all the choices.
std::string suggestion(const std::string& wrong, const std::vector<std::string>& choices);

}  // namespace mtbo
