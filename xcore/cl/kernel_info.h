// What a program says of its kernels.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace clumen {

struct ArgumentInfo {
    /// Program binaries hold these numbers. `Unknown` is for a driver that does not tell.
    enum class Kind { Unknown, ByValue, Buffer, Local, Image, Sampler };

    std::string name;
    /// As the source has it, without qualifiers: "float4", "uchar*".
    std::string type;
    Kind kind = Kind::Unknown;
    /// Of a value. Zero if it is not known.
    size_t bytes = 0;
    /// Of a pointer: "global", "constant" or "local".
    std::string space;

    bool operator==(const ArgumentInfo&) const = default;
};

struct KernelInfo {
    std::string name;
    std::vector<ArgumentInfo> arguments;
    /// From `reqd_work_group_size`, or zeros.
    std::array<size_t, 3> required_group{};

    bool operator==(const KernelInfo&) const = default;
};

}  // namespace clumen
