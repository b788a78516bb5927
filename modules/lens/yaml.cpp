#include <clumen/base/text.h>

#include "config.h"
#include "modules/lens/document.h"

#ifdef HAVE_YAML
#include <yaml.h>
#endif

namespace clumen::lens {

#ifdef HAVE_YAML
namespace {

/// libyaml's events, one at a time. A tree of a remap table's millions of numbers would take gigabytes.
class Events {
public:
    explicit Events(std::string_view text) {
        if (!yaml_parser_initialize(&parser_)) throw std::bad_alloc();
        yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                                     text.size());
    }
    Events(const Events&) = delete;
    Events& operator=(const Events&) = delete;
    ~Events() {
        yaml_event_delete(&event_);
        yaml_parser_delete(&parser_);
    }

    yaml_event_type_t next() {
        yaml_event_delete(&event_);
        if (!yaml_parser_parse(&parser_, &event_))
            fail(ErrorCode::BadData, "line {}: it is not valid YAML: {}", parser_.problem_mark.line + 1,
                 parser_.problem ? parser_.problem : "out of memory");
        return event_.type;
    }

    yaml_event_type_t type() const { return event_.type; }
    int line() const { return static_cast<int>(event_.start_mark.line) + 1; }
    std::string_view scalar() const {
        return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
    }

private:
    yaml_parser_t parser_{};
    yaml_event_t event_{};
};

/// The node that the latest event begins.
void read_node(Events& events, const std::string& key, int depth, Document& document) {
    if (depth > Document::max_depth)
        fail(ErrorCode::BadData, "line {}: it is nested over {} deep", events.line(), Document::max_depth);
    if (events.type() == YAML_SCALAR_EVENT) {
        document.add(key, events.line(), events.scalar());
    } else if (events.type() == YAML_SEQUENCE_START_EVENT) {
        while (events.next() != YAML_SEQUENCE_END_EVENT) read_node(events, key, depth + 1, document);
    } else if (events.type() == YAML_MAPPING_START_EVENT) {
        while (events.next() != YAML_MAPPING_END_EVENT) {
            if (events.type() != YAML_SCALAR_EVENT)
                fail(ErrorCode::BadData, "line {}: a key must be a word", events.line());
            const std::string inner = formatted("{}{}{:.100}", key, key.empty() ? "" : ".", events.scalar());
            events.next();
            read_node(events, inner, depth + 1, document);
        }
    }
}

}  // namespace

void read_yaml(std::string_view text, Document& document) {
    // OpenCV's "%YAML:1.0" is not YAML, so it becomes a comment.
    std::string mended(text);
    if (const size_t directive = mended.find("%YAML:"); directive != std::string::npos)
        mended[directive] = '#';
    Events events(mended);
    events.next();
    // Only the first document: a ROS topic's dump has one for each message.
    if (events.next() != YAML_DOCUMENT_START_EVENT) return;
    events.next();
    read_node(events, "", 0, document);
}
#else
void read_yaml(std::string_view /*text*/, Document& /*document*/) {
    fail(ErrorCode::Unsupported,
         "this clumen was built without YAML; install libyaml-dev and build it again");
}
#endif

}  // namespace clumen::lens
