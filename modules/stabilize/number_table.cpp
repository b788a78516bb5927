#include "modules/stabilize/number_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include <clumen/base/files.h>
#include <clumen/base/text.h>

namespace clumen::stabilize {
namespace {

/// Commas may be decimal ones, so they come late.
constexpr std::array separators{';', '\t', '|', ',', ' '};
constexpr size_t most_columns = 256;
constexpr size_t most_cells = 50'000'000;
constexpr size_t most_titles = 10'000;

std::vector<std::string> fields_of(std::string_view line, char separator) {
    std::vector<std::string> fields(1);
    bool quoted = false;
    for (const char c : separator == ' ' ? trim(line) : line) {
        if (c == '"')
            quoted = !quoted;
        else if (c != separator || quoted)
            fields.back() += c;
        else if (fields.size() == most_columns)
            break;
        else if (separator != ' ' || !fields.back().empty())
            fields.emplace_back();
    }
    for (std::string& field : fields) field = std::string(trim(field));
    return fields;
}

std::vector<double> numbers_of(std::string_view line, char separator) {
    std::vector<double> numbers;
    for (std::string& field : fields_of(line, separator)) {
        std::ranges::replace(field, ',', '.');
        numbers.push_back(parse_number(field).value_or(NAN));
    }
    return numbers;
}

size_t count_numbers(const std::vector<double>& cells) {
    return std::ranges::count_if(cells, [](double cell) { return !std::isnan(cell); });
}

/// A spreadsheet's errors start with a hash too.
bool is_comment(std::string_view line) {
    line = trim(line);
    const auto starts = [&](std::string_view error) { return line.starts_with(error); };
    return starts("#") &&
           std::ranges::none_of(std::array{"#N/A", "#DIV/", "#VALUE!", "#REF!", "#NUM!", "#NAME?"}, starts);
}

/// Whether a line that was taken for a title is a row with a fault.
bool is_damaged_row(std::string_view line, char separator, size_t columns) {
    const std::vector<double> cells = numbers_of(line, separator);
    return !is_comment(line) && cells.size() == columns && 2 * count_numbers(cells) >= columns;
}

/// What makes a row of `line`, or else zero.
char separator_of(std::string_view line, size_t least_columns) {
    for (const char separator : separators) {
        if (separator != ' ' && line.find(separator) == std::string_view::npos) continue;
        const size_t numbers = count_numbers(numbers_of(line, separator));
        const std::vector<std::string> fields = fields_of(line, separator);
        if (numbers >= least_columns && 2 * numbers > fields.size() - std::ranges::count(fields, ""))
            return separator;
    }
    return 0;
}

/// Of lines that are no rows, the first with the most numbers, to follow a complaint. Empty if none has any.
std::string nearest_to_a_row(const std::vector<std::string_view>& lines) {
    std::string nearest;
    size_t most = 0;
    for (size_t index = 0; index < lines.size(); ++index) {
        for (const char separator : separators) {
            const size_t count = count_numbers(numbers_of(lines[index], separator));
            if (count > most)
                nearest = formatted("; line {} has {}: '{:.60}'", index + 1, count, lines[index]);
            most = std::max(most, count);
        }
    }
    return nearest;
}

[[noreturn]] void refuse_few_rows(std::string_view name, size_t least_columns, size_t rows,
                                  const std::vector<std::string_view>& titles) {
    fail(ErrorCode::BadData, "{} needs lines of at least {} number{}, and has {}", name, least_columns,
         least_columns > 1 ? "s" : "", rows > 0 ? "only one" : "none" + nearest_to_a_row(titles));
}

}  // namespace

NumberTable::NumberTable(std::string_view name, std::string_view bytes, size_t least_columns) : name_(name) {
    const std::string text = normalise_text(name, bytes);
    std::vector<std::string_view> titles;
    char separator = 0;
    size_t number = 0;
    for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        const bool is_last = rest.size() == line.size() + 1;
        ++number;
        if (!separator && !is_comment(line)) separator = separator_of(line, least_columns);
        if (!separator) titles.push_back(line);
        if (titles.size() > most_titles)
            fail(ErrorCode::BadData, "{} has no row of numbers in its first {} lines", name, most_titles);
        if (!separator || is_comment(line) || trim(line).empty()) continue;
        std::vector<double> row = numbers_of(line, separator);
        if (lines_.empty()) headings_.resize(row.size());
        if (lines_.empty() && !titles.empty() && is_damaged_row(titles.back(), separator, columns()))
            fail(ErrorCode::BadData, "{}:{}: something in this row is not a number", name, number - 1);
        // A logger that is stopped may leave half a line. Words alone are a title, unless they may be a row.
        if (row.size() < columns() && is_last) continue;
        if (count_numbers(row) == 0 && (columns() > 1 || is_last)) continue;
        add_row(std::move(row), number);
    }
    if (rows() < 2) refuse_few_rows(name, least_columns, rows(), titles);
    take_titles(titles, separator);
}

void NumberTable::add_row(std::vector<double> row, size_t line) {
    if (row.size() > columns() && !std::isnan(row[columns()]))
        fail(ErrorCode::BadData, "{}:{}: there are {} columns here, and {} in line {}", name_, line,
             row.size(), columns(), lines_[0]);
    if (cells_.size() + columns() > most_cells)
        fail(ErrorCode::BadData, "{}:{}: it is over the limit of {} cells", name_, line, most_cells);
    row.resize(columns(), NAN);
    cells_.insert(cells_.end(), row.begin(), row.end());
    lines_.push_back(line);
}

void NumberTable::take_titles(const std::vector<std::string_view>& titles, char separator) {
    for (const std::string_view title : std::views::reverse(titles)) {
        const std::string text =
            lowercase(title.substr(std::min(title.find_first_not_of("# "), title.size())));
        const std::vector<std::string> fields = fields_of(text, separator);
        if (const auto value = fields.size() > 1 ? parse_number(fields[1]) : std::nullopt) {
            settings_[fields[0]] = *value;
            continue;
        }
        const bool heads_most = 2 * (fields.size() - std::ranges::count(fields, "")) > columns();
        // The names may have a line of units under them.
        if (!heads_most || fields.size() + 1 < columns() || fields.size() > columns() + 1) continue;
        for (size_t column = 0; column < std::min(columns(), fields.size()); ++column)
            headings_[column] = std::string(trim(fields[column] + ' ' + headings_[column]));
    }
}

double NumberTable::setting(const std::string& key, double otherwise) const {
    const auto found = settings_.find(key);
    return found == settings_.end() ? otherwise : found->second;
}

double NumberTable::at(size_t row, size_t column) const {
    const double cell = cells_[row * columns() + column];
    if (std::isnan(cell))
        fail(ErrorCode::BadData, "{}:{}: column {} is not a number", name_, lines_[row], column + 1);
    return cell;
}

bool NumberTable::is_numeric(size_t column) const {
    return !std::isnan(cells_[column]) || !std::isnan(cells_[columns() + column]);
}

}  // namespace clumen::stabilize
