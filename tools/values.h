// The values of flags. Each of these throws `InvalidArgument`, with an example of what would be right.
#pragma once

#include "tools/commands.h"

namespace clumen::cli {

/// A whole number from `least` up.
int64_t parse_count(std::string_view text, int64_t least);
/// With commas between them, and as many as one of `counts`.
std::vector<double> parse_numbers(std::string_view text, const std::vector<size_t>& counts, double least,
                                  double most);
/// "1920x1080".
std::pair<int, int> parse_size(std::string_view text);
/// "30", "30000/1001" or "29.97".
Rational parse_rate(std::string_view text);
/// A frame's number, or a time as "MM:SS.s" or "HH:MM:SS.s".
std::variant<int64_t, io::Time> parse_start(std::string_view text);
/// "KEY=VALUE".
std::pair<std::string, std::string> parse_setting(std::string_view text);
/// A pixel format, or else the name of what only a camera gives: "mjpeg", or "nv12m" and its like.
std::pair<PixelFormat, std::string> parse_input_format(std::string_view text);
PixelFormat parse_output_format(std::string_view text);
int parse_lanes(std::string_view text);
/// "1.2".
BuildOptions::Language parse_language(std::string_view text);

}  // namespace clumen::cli
