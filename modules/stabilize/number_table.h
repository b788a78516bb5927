#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clumen::stabilize {

/// Rows of numbers, as loggers and spreadsheets write them: between commas, semicolons, tabs or spaces,
/// perhaps quoted or with decimal commas, under any titles, and among comments and empty lines.
class NumberTable {
public:
    /// A row has at least `least_columns` numbers. Throws `BadData`, naming the file, with fewer than two
    /// rows.
    NumberTable(std::string_view name, std::string_view bytes, size_t least_columns);

    const std::string& name() const { return name_; }
    size_t rows() const { return lines_.size(); }
    size_t columns() const { return headings_.size(); }
    /// In lower case; empty if it has none.
    const std::string& heading(size_t column) const { return headings_[column]; }
    /// From a title line such as "tscale,0.001", or else `otherwise`.
    double setting(const std::string& key, double otherwise) const;

    /// Throws, giving the line, if it is not a number.
    double at(size_t row, size_t column) const;
    size_t line(size_t row) const { return lines_[row]; }
    bool is_numeric(size_t column) const;

private:
    void add_row(std::vector<double> row, size_t line);
    void take_titles(const std::vector<std::string_view>& titles, char separator);

    std::string name_;
    std::vector<std::string> headings_;
    std::map<std::string, double> settings_;
    /// By rows, with NaN for what is not a number.
    std::vector<double> cells_;
    std::vector<size_t> lines_;
};

}  // namespace clumen::stabilize
