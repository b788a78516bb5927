// OCamCalib's calib_results.txt. Its x counts rows and its y columns, and its z points backwards.
#include <clumen/image/frame_format.h>

#include "modules/lens/dialects.h"

namespace clumen::lens {
namespace {

using Polynomial = std::vector<double>;

double evaluate(const Polynomial& terms, double x) {
    double sum = 0;
    for (size_t i = terms.size(); i-- > 0;) sum = sum * x + terms[i];
    return sum;
}

/// The polynomial of `count` terms that meets `longer` at Chebyshev's nodes from `low` to `high`.
Polynomial shortened(const Polynomial& longer, size_t count, double low, double high) {
    std::vector<double> nodes(count);
    std::vector<double> differences(count);
    for (size_t i = 0; i < count; ++i) {
        nodes[i] = std::lerp(low, high, (1 + std::cos(std::numbers::pi * (i + 0.5) / count)) / 2);
        differences[i] = evaluate(longer, nodes[i]);
    }
    for (size_t order = 1; order < count; ++order)
        for (size_t i = count - 1; i >= order; --i)
            differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
    Polynomial terms(count);
    for (size_t i = count; i-- > 0;)
        for (size_t power = count; power-- > 0;)
            terms[power] = (power > 0 ? terms[power - 1] : differences[i]) - nodes[i] * terms[power];
    return terms;
}

/// Each line that is not blank or a comment.
std::vector<Document::Entry> read_rows(std::string_view text) {
    const std::array names{"the direct polynomial", "the inverse polynomial", "the centre",
                           "the line of affine parameters", "the image size"};
    std::vector<Document::Entry> rows;
    int number = 0;
    for (std::string line : split(text, '\n')) {
        ++number;
        std::ranges::replace(line, '\t', ' ');
        if (line = trim(line.substr(0, line.find('#'))); line.empty()) continue;
        if (rows.size() == names.size())
            fail(ErrorCode::BadData, "line {}: nothing should follow the image size", number);
        Document::Entry& row = rows.emplace_back(Document::Entry{names[rows.size()], number});
        for (const std::string& word : split(line, ' ')) {
            const auto value = parse_number(word);
            if (value) row.values.push_back(*value);
            if (!value && row.word.empty()) row.word = word;
        }
    }
    if (rows.size() < names.size())
        fail(ErrorCode::BadData, "as OCamCalib's, it lacks {}", names[rows.size()]);
    return rows;
}

Polynomial read_polynomial(const Document::Entry& row) {
    const std::vector<double>& values = row.numbers();
    if (values.size() < 2 || values.size() > 65 || values[0] != values.size() - 1.0)
        row.refuse("must be a count, up to 64, and that many terms");
    return {values.begin() + 1, values.end()};
}

const std::vector<double>& read_numbers(const Document::Entry& row, size_t count) {
    if (row.numbers().size() != count)
        row.refuse(formatted("must have {} numbers, but has {}", count, row.values.size()));
    return row.values;
}

/// The inverse is only a fit to the direct polynomial, so the lens ends where they part.
double widest_angle(const Polynomial& direct, const Polynomial& inverse, double reach) {
    double widest = 0;
    for (int radius = 1; radius < reach; ++radius) {
        const double angle = std::atan2(radius, -evaluate(direct, radius));
        if (!(angle > widest && std::abs(evaluate(inverse, angle - std::numbers::pi / 2) - radius) < 2))
            break;
        widest = angle;
    }
    return widest;
}

}  // namespace

bool is_ocam(std::string_view text) {
    for (text = trim(text); text.starts_with('#') && text.find('\n') != std::string_view::npos;)
        text = trim(text.substr(text.find('\n')));
    return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

Camera read_ocam_camera(std::string_view text) {
    const std::vector<Document::Entry> rows = read_rows(text);
    const Polynomial direct = read_polynomial(rows[0]);
    Polynomial inverse = read_polynomial(rows[1]);
    const auto& centre = read_numbers(rows[2], 2);
    const auto& affine = read_numbers(rows[3], 3);
    const auto side = [&](int index) {
        return Document::Entry{rows[4].key, rows[4].line, {read_numbers(rows[4], 2)[index]}}.integer(
            min_frame_size, max_frame_size);
    };
    Lens lens{Lens::Model::Ocam,     side(1), side(0), {1, affine[0]}, {centre[1], centre[0]},
              {affine[2], affine[1]}};
    if (lens.focal.y < 0.5 || lens.focal.y > 2 || length(lens.skew) > 0.25)
        rows[3].refuse("must be near 1, 0, 0");

    const double widest = widest_angle(direct, inverse, std::hypot(lens.width, lens.height));
    if (widest < radians(1)) rows[1].refuse("is not the inverse of the direct one");
    if (inverse.size() > lens.distortion.size())
        inverse =
            shortened(inverse, lens.distortion.size(), -std::numbers::pi / 2, widest - std::numbers::pi / 2);
    std::ranges::copy(inverse, lens.distortion.begin());
    lens.fov = std::min(2 * degrees(widest), lens.widest_fov());
    return {.lens = lens};
}

}  // namespace clumen::lens
