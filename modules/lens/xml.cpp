#include <clumen/base/text.h>

#include "config.h"
#include "modules/lens/document.h"

#ifdef HAVE_XML
#include <tinyxml2.h>
#endif

namespace clumen::lens {

#ifdef HAVE_XML
namespace {

void read_element(const tinyxml2::XMLElement& element, const std::string& key, int depth,
                  Document& document) {
    if (depth > Document::max_depth)
        fail(ErrorCode::BadData, "line {}: it is nested over {} deep", element.GetLineNum(),
             Document::max_depth);
    for (const tinyxml2::XMLNode* node = element.FirstChild(); node; node = node->NextSibling()) {
        if (const tinyxml2::XMLElement* child = node->ToElement()) {
            // OpenCV names the items of a list "_".
            const std::string_view name = child->Name();
            const std::string inner =
                name == "_" ? key : formatted("{}{}{:.100}", key, key.empty() ? "" : ".", name);
            read_element(*child, inner, depth + 1, document);
        }
        if (!node->ToText()) continue;
        constexpr std::string_view gaps = " \t\n\"";
        const std::string_view text = node->Value();
        for (size_t start = text.find_first_not_of(gaps); start != std::string_view::npos;) {
            const size_t end = text.find_first_of(gaps, start);
            document.add(key, element.GetLineNum(), text.substr(start, end - start));
            start = text.find_first_not_of(gaps, end);
        }
    }
}

}  // namespace

void read_xml(std::string_view text, Document& document) {
    tinyxml2::XMLDocument tree;
    if (tree.Parse(text.data(), text.size()) != tinyxml2::XML_SUCCESS)
        fail(ErrorCode::BadData, "line {}: it is not valid XML ({})", tree.ErrorLineNum(), tree.ErrorName());
    if (tree.RootElement()) read_element(*tree.RootElement(), "", 0, document);
}
#else
void read_xml(std::string_view /*text*/, Document& /*document*/) {
    fail(ErrorCode::Unsupported,
         "this clumen was built without XML; install libtinyxml2-dev and build it again");
}
#endif

}  // namespace clumen::lens
