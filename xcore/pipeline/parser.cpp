#include <clumen/base/text.h>
#include <clumen/pipeline/parser.h>

namespace clumen {
namespace {

/// A long camera chain has a dozen.
constexpr size_t most_handlers = 256;

bool is_blank(char c) {
    return trim({&c, 1}).empty();
}

class Parser {
public:
    explicit Parser(std::string_view text) : text_(text) {}

    std::vector<ParsedHandler> chain() {
        std::vector<ParsedHandler> handlers;
        if (at_end()) return handlers;
        do {
            if (handlers.size() == most_handlers)
                fail(ErrorCode::InvalidArgument, "the pipeline is over the limit of {} handlers",
                     most_handlers);
            handlers.push_back(handler());
        } while (skip('!'));
        return handlers;
    }

private:
    /// Passes over blanks first, as `skip` does.
    bool at_end() {
        while (next_ < text_.size() && is_blank(text_[next_])) ++next_;
        return next_ == text_.size();
    }

    bool skip(char wanted) {
        const bool found = !at_end() && text_[next_] == wanted;
        next_ += found;
        return found;
    }

    std::string word() {
        at_end();
        const size_t start = next_;
        next_ = std::min(text_.find_first_of(" \t\r\n!=", next_), text_.size());
        return std::string(text_.substr(start, next_ - start));
    }

    ParsedHandler handler() {
        ParsedHandler parsed{word()};
        if (parsed.name.empty())
            fail(ErrorCode::InvalidArgument, "the pipeline lacks a handler's name at character {}",
                 next_ + 1);
        if (skip('='))
            fail(ErrorCode::InvalidArgument, "'{}=' has no handler before it; write HANDLER NAME=VALUE",
                 parsed.name);
        while (!at_end() && text_[next_] != '!') {
            std::string name = word();
            if (name.empty() || !skip('='))
                fail(ErrorCode::InvalidArgument,
                     "{}: expected NAME=VALUE, not '{}'; put '!' between handlers, and quote a value with "
                     "spaces",
                     parsed.name, name.empty() ? "=" : name);
            parsed.parameters.emplace_back(name, value(parsed.name, name));
        }
        return parsed;
    }

    std::string value(const std::string& handler, const std::string& name) {
        if (at_end() || text_[next_] == '!')
            fail(ErrorCode::InvalidArgument, "{}: {}= has no value", handler, name);
        const char quote = text_[next_] == '"' || text_[next_] == '\'' ? text_[next_++] : '\0';
        std::string result;
        for (bool after_comma = false; next_ < text_.size(); ++next_) {
            const char c = text_[next_];
            if (quote && c == quote) {
                ++next_;
                return result;
            }
            // A blank after a comma is still part of a list.
            if (!quote && (c == '!' || (is_blank(c) && !after_comma))) return result;
            next_ += c == '\\' && next_ + 1 < text_.size();
            result += text_[next_];
            if (!is_blank(result.back())) after_comma = result.back() == ',';
        }
        if (quote)
            fail(ErrorCode::InvalidArgument, "{}: the value of {} has no closing {}", handler, name, quote);
        return result;
    }

    std::string_view text_;
    size_t next_ = 0;
};

}  // namespace

std::vector<ParsedHandler> parse_pipeline(std::string_view text) {
    return Parser(text).chain();
}

}  // namespace clumen
