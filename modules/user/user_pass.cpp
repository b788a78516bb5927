#include "modules/user/user_pass.h"

#include <clumen/base/text.h>
#include <clumen/cl/source_text.h>

namespace clumen {
namespace {

struct PassRecipe {
    CLSource source;
    std::string function;
    std::vector<Parameter> parameters;
    std::vector<int> constants;
    std::array<size_t, 3> group{};
};

std::string expanded(const CLSource& source) {
    SourceText text;
    text.add_file(source);
    return text.text();
}

class UserKernel : public CLImageKernel {
public:
    UserKernel(CLContext& context, const PassRecipe& recipe)
        : CLImageKernel(context.program(expanded(recipe.source)), recipe.function), recipe_(recipe) {}

    void prepare(const KernelCall& call) override {
        const DevicePlane& plane = call.outputs[0];
        unsigned index = 0;
        for (const auto* side : {&call.inputs, &call.outputs})
            for (const DevicePlane& each : *side) set_argument(index++, each.buffer);
        for (const int size : {plane.width, plane.height, static_cast<int>(plane.pitch / sizeof(float))})
            set_argument(index++, size);
        for (const int constant : recipe_.constants) set_argument(index++, constant);
        for (size_t i = 0; i < call.coefficients.size(); ++i) {
            if (recipe_.parameters[i].type == Parameter::Type::Number)
                set_argument(index++, call.coefficients[i]);
            else
                set_argument(index++, static_cast<int>(call.coefficients[i]));
        }
        set_shape({{static_cast<size_t>(plane.width), static_cast<size_t>(plane.height), 1}, recipe_.group});
    }

private:
    PassRecipe recipe_;
};

}  // namespace

Pass user_pass(const Declaration& declaration, const Defines& defines, const Planes& planes,
               const std::vector<int>& constants) {
    PassRecipe recipe{standalone_source(declaration, defines), declaration.function, declaration.parameters,
                      constants};
    for (size_t axis = 0; const std::string& side : declaration.group)
        recipe.group[axis++] =
            static_cast<size_t>(defines.contains(side) ? defines.at(side) : parse_number(side).value());
    return {.inputs = planes,
            .outputs = std::vector(planes.size(), planes[0].grid),
            .create = [recipe](CLContext& context) { return make_ref<UserKernel>(context, recipe); }};
}

}  // namespace clumen
