#include "modules/io/reader.h"

#include <clumen/base/text.h>

namespace clumen::io {

Frame Reader::blank_frame(const FrameFormat& shape, size_t stride) {
    if (!context_) return Frame::allocate(shape, stride);
    if (!pool_ || pool_->format() != shape) pool_ = make_ref<FramePool>(context_, shape, stride);
    return pool_->acquire();
}

void check_input_format(const FrameFormat& shape, const std::string& name) {
    try {
        shape.validate();
    } catch (const Error& error) {
        fail(ErrorCode::BadData, "cannot use {}: {}", name, error.what());
    }
}

}  // namespace clumen::io
