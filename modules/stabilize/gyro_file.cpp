#include "modules/stabilize/gyro_file.h"

#include <algorithm>

#include <clumen/base/files.h>
#include <clumen/base/text.h>

#include "modules/stabilize/number_table.h"

namespace clumen::stabilize {
namespace {

bool has(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(
        parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

/// The runs of letters and digits in a heading, each between spaces.
std::string words_of(std::string heading) {
    std::ranges::replace_if(
        heading, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, ' ');
    return ' ' + heading + ' ';
}

double usual_step(const NumberTable& table, size_t column) {
    // Across several rows, since some loggers stamp a batch of samples alike.
    const size_t across = std::min<size_t>(16, table.rows() - 1);
    std::vector<double> steps;
    for (size_t row = across; row < std::min<size_t>(table.rows(), 1000); ++row)
        steps.push_back((table.at(row, column) - table.at(row - across, column)) /
                        static_cast<double>(across));
    std::ranges::sort(steps);
    return steps[steps.size() / 2];
}

size_t time_column(const NumberTable& table) {
    const auto is_time = [&](size_t column) {
        return has(words_of(table.heading(column)), {"time", "stamp", "second", " t ", " ts ", " pts "});
    };
    std::vector<size_t> rising;
    for (size_t column = 0; column < table.columns(); ++column) {
        if (is_time(column) && table.is_numeric(column)) return column;
        if (!table.is_numeric(column) || has(table.heading(column), {"index"}) ||
            table.heading(column) == "frame")
            continue;
        size_t falls = 0;
        const size_t rows = std::min<size_t>(table.rows(), 1000);
        for (size_t row = 1; row < rows; ++row) falls += table.at(row, column) < table.at(row - 1, column);
        if (falls <= rows / 50 && usual_step(table, column) > 0) rising.push_back(column);
    }
    // Reading it then says what is wrong with it.
    for (size_t column = 0; rising.empty() && column < table.columns(); ++column)
        if (is_time(column)) return column;
    // One that goes up in ones only counts the rows, unless there is no other.
    if (rising.size() > 1)
        std::erase_if(rising, [&](size_t column) { return usual_step(table, column) == 1; });
    if (rising.size() != 1)
        fail(ErrorCode::BadData,
             "{}: {} rises steadily, so it is not clear which has the time; head it 'time'", table.name(),
             rising.empty() ? "no column" : "more than one column");
    return rising[0];
}

/// Seconds, from those or their thousandths, millionths or billionths: whichever leaves a step below
/// `longest`.
std::vector<double> seconds_in(const NumberTable& table, size_t column, double longest) {
    const double step = usual_step(table, column);
    double unit = 1;
    while (step * unit >= longest && unit > 2e-9) unit /= 1000;
    if (has(words_of(table.heading(column)), {" s ", " sec ", " seconds "})) unit = 1;
    unit = table.setting("tscale", unit);
    if (step * unit <= 0)
        fail(ErrorCode::BadData, "{}: the time in column {} does not rise", table.name(), column + 1);
    std::vector<double> times;
    for (size_t row = 0; row < table.rows(); ++row) {
        times.push_back(table.at(row, column) * unit);
        if (row > 0 && times[row] < times[row - 1])
            fail(ErrorCode::BadData, "{}:{}: the time goes back, from {} to {}", table.name(),
                 table.line(row), table.at(row - 1, column), table.at(row, column));
    }
    return times;
}

std::optional<size_t> rate_column(const NumberTable& table, char axis) {
    std::vector<size_t> plain;
    for (size_t column = 0; column < table.columns(); ++column) {
        const std::string words = words_of(table.heading(column));
        const auto spelt = [&](std::string_view before) {
            return has(words, {formatted("{}{} ", before, axis)});
        };
        if (spelt(" g") || spelt(" w") || spelt("gyro") || spelt("gyr")) return column;
        if (!spelt(" ") || has(words, {"acc", "mag", "grav"})) continue;
        if (has(words, {"gyr", "angular", "rotation", "omega", " w ", " rad ", " deg ", " dps "}))
            return column;
        plain.push_back(column);
    }
    return plain.size() == 1 ? std::optional(plain[0]) : std::nullopt;
}

/// The time's, and then x, y and z.
std::vector<size_t> find_columns(const NumberTable& table) {
    std::vector<size_t> named{time_column(table)};
    std::vector<size_t> others = named;
    for (const char axis : {'x', 'y', 'z'})
        if (const auto column = rate_column(table, axis)) named.push_back(*column);
    if (named.size() == 4) return named;
    for (size_t column = 0; column < table.columns(); ++column)
        if (column != named[0] && table.is_numeric(column)) others.push_back(column);
    if (others.size() != 4)
        fail(ErrorCode::BadData,
             "{}: it is not clear which of its {} columns are the gyro's; give gyro-columns=TIME,X,Y,Z, by "
             "name "
             "or number",
             table.name(), table.columns());
    return others;
}

size_t given_column(const NumberTable& table, const std::string& word) {
    if (const auto number = parse_number(word)) {
        if (*number < 1 || *number > static_cast<double>(table.columns()) || *number != std::floor(*number))
            fail(ErrorCode::InvalidArgument, "{} has columns 1 to {}, and no column {}", table.name(),
                 table.columns(), word);
        return static_cast<size_t>(*number) - 1;
    }
    std::vector<std::string> headings;
    for (size_t column = 0; column < table.columns(); ++column) {
        if ((table.heading(column) + ' ').starts_with(word + ' ')) return column;
        headings.push_back(table.heading(column));
    }
    fail(ErrorCode::InvalidArgument, "{} has no column '{}'; {}", table.name(), word,
         join(headings, "").empty() ? "it has no headings, so number them from 1" : suggest(word, headings));
}

}  // namespace

GyroLog parse_gyro_log(std::string_view name, std::string_view bytes, std::string_view columns) {
    const NumberTable table(name, bytes, 4);
    std::vector<size_t> used = columns.empty() ? find_columns(table) : std::vector<size_t>{};
    if (!columns.empty())
        for (const std::string& word : split(columns, ','))
            used.push_back(given_column(table, lowercase(trim(word))));
    if (used.size() != 4)
        fail(ErrorCode::InvalidArgument,
             "gyro-columns takes four names or numbers, for the time, x, y and z, not '{}'", columns);

    std::vector<Vec3> rates;
    rates.reserve(table.rows());
    for (size_t row = 0; row < table.rows(); ++row)
        rates.push_back({table.at(row, used[1]), table.at(row, used[2]), table.at(row, used[3])});
    const std::string& heading = table.heading(used[1]);
    const double said = has(heading, {"deg", "dps", "°"}) ? lens::radians(1) : has(heading, {"rad"}) ? 1 : 0;
    return {seconds_in(table, used[0], 0.1), std::move(rates), table.setting("gscale", said)};
}

std::shared_ptr<const GyroLog> GyroLoader::load(const std::string& file, const std::string& columns) {
    std::error_code unreadable;
    const std::tuple key{file, columns, std::filesystem::last_write_time(file, unreadable),
                         std::filesystem::file_size(file, unreadable)};
    const std::scoped_lock lock(mutex_);
    if (!log_ || key != key_)
        log_ = std::make_shared<GyroLog>(parse_gyro_log(file, read_file(file), columns));
    key_ = key;
    return log_;
}

std::vector<double> parse_frame_times(std::string_view name, std::string_view bytes) {
    const NumberTable table(name, bytes, 1);
    return seconds_in(table, time_column(table), 2);
}

}  // namespace clumen::stabilize
