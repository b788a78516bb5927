#include <algorithm>

#include <nlohmann/json.hpp>

#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/cl/program_store.h>
#include <clumen/pipeline/plan/shape.h>
#include <clumen/pipeline/tune/stored_schedule.h>

namespace clumen {
namespace {

using Json = nlohmann::json;

constexpr std::string_view format_name = "clumen-autotune";
constexpr int format_version = 1;

std::string shape_of(const FrameFormat& frame) {
    return formatted("{}x{} {}", frame.width, frame.height, frame.pixels.name());
}

Schedule schedule_in(const Json& stored) {
    if (stored.at("format").get<std::string>() != format_name)
        fail(ErrorCode::BadData, "it is not an autotune result");
    if (const int version = stored.at("version"); version != format_version)
        fail(ErrorCode::BadData, "it has version {}, but this clumen reads version {}", version,
             format_version);
    const Json& fields = stored.at("schedule");
    return {.windows = parse_window_mode(fields.at("windows").get<std::string>()),
            .lanes = fields.at("lanes"),
            .tile_width = fields.at("tile_width"),
            .tile_height = fields.at("tile_height"),
            .group_size = fields.at("group_size"),
            .choices = fields.at("choices").get<std::map<std::string, int>>()};
}

}  // namespace

std::string autotune_key(const Dataflow& flow) {
    std::vector<std::string> parts;
    parts.reserve(flow.inputs.size());
    for (const FrameFormat& input : flow.inputs) parts.push_back(shape_of(input));
    for (const auto& handler : flow.outer_handlers) {
        const auto settings = handler->settings();
        std::map<std::string, std::string> structural;
        for (const Parameter& parameter : handler->info().parameters) {
            if (parameter.live || !settings->is_set(parameter.name)) continue;
            std::string& value = structural[parameter.name] = to_string(settings->value(parameter.name));
            // Text is a path, whose folders have many spellings.
            if (parameter.type == Parameter::Type::Text)
                value = std::filesystem::path(settings->text(parameter.name)).filename();
        }
        parts.push_back(handler->info().name);
        for (const auto& [name, value] : structural) parts.back() += formatted(" {}={}", name, value);
    }
    parts.push_back(shape_of(flow.output));
    return join(parts, " ! ");
}

std::string encode_autotuning(const std::string& key, const DeviceInfo& device,
                              const AutotuneResult& result) {
    const Schedule& schedule = result.schedule;
    const Json stored{{"format", format_name},
                      {"version", format_version},
                      {"pipeline", key},
                      {"device", device.name},
                      {"driver", device.driver},
                      {"default_ms", result.default_ms},
                      {"tuned_ms", result.tuned_ms},
                      {"schedule",
                       {{"windows", to_string(schedule.windows)},
                        {"lanes", schedule.lanes},
                        {"tile_width", schedule.tile_width},
                        {"tile_height", schedule.tile_height},
                        {"group_size", schedule.group_size},
                        {"choices", schedule.choices}}}};
    return stored.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Schedule decode_autotuning(const std::string& text) {
    try {
        Schedule schedule = schedule_in(Json::parse(text));
        check_schedule(schedule);
        return schedule;
    } catch (const std::exception& error) {
        throw Error(ErrorCode::BadData, error.what());
    }
}

std::optional<Schedule> recall_schedule(CLContext& context, const Dataflow& flow) {
    const auto text = ProgramStore::of(context).recall(autotune_key(flow));
    if (!text) return std::nullopt;
    try {
        return decode_autotuning(*text);
    } catch (const Error& error) {
        log(LogLevel::Warning,
            formatted("ignoring this pipeline's stored tuning ({}); run clumen autotune again",
                      error.what()));
        return std::nullopt;
    }
}

}  // namespace clumen
