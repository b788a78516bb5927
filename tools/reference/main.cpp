#include "tools/print.h"
#include "tools/reference/reference.h"

int main(int argc, char** argv) try {
    using namespace clumen;
    const std::string_view wanted = argc == 2 ? argv[1] : "";
    const cli::Outline program = cli::command_outline();
    const Registry registry = Registry::built_in();
    if (wanted == "man")
        cli::print("{}", cli::man_page(program, registry));
    else if (wanted == "completion")
        cli::print("{}", cli::completion(program));
    else if (wanted == "handlers")
        cli::print("{}", cli::handlers_page(registry));
    else if (wanted == "surface")
        cli::print("{}", cli::surface(program, registry));
    else
        fail(ErrorCode::InvalidArgument, "give one of man, completion, handlers and surface");
    cli::flush_output();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "clumen-reference: %s\n", error.what());
    return 1;
}
