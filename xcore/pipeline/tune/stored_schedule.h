// Tuning results as they are stored: JSON, described in docs/autotune.md.
#pragma once

#include <clumen/pipeline/autotune.h>
#include <clumen/pipeline/dataflow.h>

namespace clumen {

/// What a result is stored under: handlers, structural parameters and formats. It holds nothing of the
/// generated code or of the stages inside a handler, so that results outlive changes to those.
std::string autotune_key(const Dataflow& flow);

std::string encode_autotuning(const std::string& key, const DeviceInfo& device, const AutotuneResult& result);

/// Throws `BadData`, saying what is wrong.
Schedule decode_autotuning(const std::string& text);

/// The stored schedule for `flow`. One that cannot be read gives a warning and nothing.
std::optional<Schedule> recall_schedule(CLContext& context, const Dataflow& flow);

}  // namespace clumen
