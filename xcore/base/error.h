#pragma once

#include <stdexcept>
#include <string>

#include <clumen/base/api.h>

namespace clumen {

enum class ErrorCode {
    InvalidArgument,  ///< The caller asked for something wrong: a name, a value, an order of calls.
    Unsupported,      ///< A fair request that this build or device cannot meet.
    NoDevice,         ///< No OpenCL platform, or no device that matches.
    Device,           ///< An OpenCL call failed.
    Build,            ///< A kernel did not compile; the message holds the whole log.
    Io,               ///< A file could not be opened, read or written.
    BadData,          ///< Input is not what it claims to be.
    Internal,         ///< A bug in clumen or in a handler.
};

/// The one exception that clumen throws. Its message names the cause and, where there is one, the remedy.
class CLUMEN_API Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

    ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

}  // namespace clumen
