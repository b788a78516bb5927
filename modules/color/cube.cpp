#include "modules/color/cube.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <clumen/base/files.h>
#include <clumen/base/text.h>

namespace clumen {
namespace {

using Color = LookupTable::Color;
using Words = std::vector<std::string_view>;

/// Leaves room for sums and differences in single precision.
constexpr double greatest_value = 1e37;

const std::vector<std::string> keywords{"title",
                                        "lut_1d_size",
                                        "lut_3d_size",
                                        "domain_min",
                                        "domain_max",
                                        "lut_1d_input_range",
                                        "lut_3d_input_range",
                                        "lut_in_video_range",
                                        "lut_out_video_range"};

/// Up to any comment.
void split_words(std::string_view line, Words& words) {
    constexpr std::string_view spaces = " \t\v\f";
    line = line.substr(0, line.find('#'));
    words.clear();
    for (size_t start = 0; (start = line.find_first_not_of(spaces, start)) != std::string_view::npos;) {
        words.push_back(line.substr(start, line.find_first_of(spaces, start) - start));
        start += words.back().size();
    }
}

/// Resolve's video range has black at 64 and white at 940, of 1023.
float from_video_range(float value) {
    return (value * 1023 - 64) / 876;
}

class Parser {
public:
    explicit Parser(std::string_view name) : name_(name) {}

    void read(std::string_view line) {
        ++line_;
        split_words(line, words_);
        if (words_.empty()) return;
        const std::string first = lowercase(words_[0].substr(0, 40));
        if (first[0] >= 'a' && first[0] <= 'z' && first != "nan" && first != "inf")
            read_keyword(first);
        else
            read_entry();
    }

    Cube finish() {
        if (wanted() == 0) refuse("the file ends with no LUT_3D_SIZE or LUT_1D_SIZE; is it a .cube file?");
        if (found() < wanted())
            refuse(formatted("the file ends after {} of the {} entries that its size calls for", found(),
                             wanted()));
        LookupTable& first = cube_.curves.size ? cube_.curves : cube_.lattice;
        LookupTable& last = cube_.lattice.size ? cube_.lattice : cube_.curves;
        apply_domain(first);
        if (lines_.contains("lut_in_video_range"))
            for (Color* end : {&first.least, &first.most})
                std::ranges::transform(*end, end->begin(), from_video_range);
        if (lines_.contains("lut_out_video_range"))
            for (Color& entry : last.entries) std::ranges::transform(entry, entry.begin(), from_video_range);
        return std::move(cube_);
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        fail(ErrorCode::BadData, "{}:{}: {}", name_, line_, cause);
    }

    size_t wanted() const {
        const size_t side = cube_.lattice.size;
        return cube_.curves.size + side * side * side;
    }
    size_t found() const { return cube_.curves.entries.size() + cube_.lattice.entries.size(); }

    /// The line's words from `first` on, of which there must be `count`.
    Color numbers(size_t first, size_t count, std::string_view what) const {
        Color values{};
        for (size_t i = first; i < words_.size(); ++i) {
            const auto number = parse_number(words_[i]);
            if (!number || std::abs(*number) > greatest_value)
                refuse(formatted("'{}' is not a number that a table can hold{}", words_[i].substr(0, 40),
                                 words_[i].find(',') == std::string_view::npos
                                     ? ""
                                     : "; write a decimal point, and only spaces between numbers"));
            if (i - first < count) values[i - first] = static_cast<float>(*number);
        }
        if (words_.size() - first != count)
            refuse(formatted("{} takes {} number{}, not {}", what, count, count == 1 ? "" : "s",
                             words_.size() - first));
        return values;
    }

    void read_entry() {
        const Color entry = numbers(0, 3, "an entry");
        if (wanted() == 0) refuse("an entry comes before LUT_3D_SIZE or LUT_1D_SIZE");
        if (found() == wanted())
            refuse(formatted("there are more entries than the {} that the size calls for", wanted()));
        (std::ssize(cube_.curves.entries) < cube_.curves.size ? cube_.curves : cube_.lattice)
            .entries.push_back(entry);
    }

    void read_keyword(const std::string& word) {
        if (word.starts_with("title")) return;
        const std::string_view typed = words_[0].substr(0, 40);
        if (std::ranges::count(keywords, word) == 0)
            refuse(formatted("'{}' is no keyword of a .cube file; {}", typed, suggest(word, keywords)));
        if (const auto [earlier, is_new] = lines_.emplace(word, line_); !is_new)
            refuse(formatted("{} was given on line {} already", typed, earlier->second));

        const bool is_1d = word.starts_with("lut_1d");
        LookupTable& table = is_1d ? cube_.curves : cube_.lattice;
        if (word.ends_with("size")) {
            const float size = numbers(1, 1, typed)[0];
            const float most = is_1d ? 65536 : 256;
            if (size < 2 || size > most || size != std::round(size))
                refuse(formatted("{} takes a whole number from 2 to {}, not {}", typed, most, words_[1]));
            if (is_1d && found() > 0) refuse("the 1D table must come before the 3D one");
            table.size = static_cast<int>(size);
        } else if (word.ends_with("input_range")) {
            const Color range = numbers(1, 2, typed);
            table.least.fill(range[0]);
            table.most.fill(range[1]);
            check_range(table);
        } else if (word.starts_with("domain")) {
            (word == "domain_min" ? least_ : most_) = numbers(1, 3, typed);
        } else {
            numbers(1, 0, typed);
        }
    }

    void check_range(const LookupTable& table) const {
        for (size_t c = 0; c < 3; ++c)
            if (table.most[c] - table.least[c] < 1e-20)
                refuse(formatted("the input range runs from {} to {}, but must rise", table.least[c],
                                 table.most[c]));
    }

    /// Adobe's domain is that of the picture, and so of the first table.
    void apply_domain(LookupTable& first) {
        if (!least_ && !most_) return;
        line_ = std::max(lines_["domain_min"], lines_["domain_max"]);
        const bool has_range =
            lines_.contains(cube_.curves.size ? "lut_1d_input_range" : "lut_3d_input_range");
        if (has_range &&
            (least_.value_or(first.least) != first.least || most_.value_or(first.most) != first.most))
            refuse("the domain and the INPUT_RANGE disagree; remove one");
        first.least = least_.value_or(first.least);
        first.most = most_.value_or(first.most);
        check_range(first);
    }

    std::string_view name_;
    int line_ = 0;
    Words words_;
    /// Where each keyword was.
    std::map<std::string, int> lines_;
    std::optional<Color> least_;
    std::optional<Color> most_;
    Cube cube_;
};

}  // namespace

Cube parse_cube(std::string_view name, std::string_view bytes) {
    const std::string text = normalise_text(name, bytes);
    Parser parser(name);
    for (size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1)
        parser.read(std::string_view(text).substr(start, end - start));
    return parser.finish();
}

}  // namespace clumen
