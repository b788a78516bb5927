// Things found in a picture, and a program's own way of finding them. See docs/analysis.md.
#pragma once

#include <functional>

#include <clumen/image/frame.h>
#include <clumen/pipeline/handler.h>

namespace clumen {

struct RegionOfInterest {
    std::string label;
    /// In pixels of the frame, from its top left corner.
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
    /// From 0 to 1.
    double confidence = 1;
    /// How many frames before this one it was found.
    int age = 0;

    bool operator==(const RegionOfInterest&) const = default;
};

/// Those of the entries "regions.LABEL", each of which has the six numbers above for each region. Throws if
/// one has not.
CLUMEN_API std::vector<RegionOfInterest> regions_of(const Metadata& metadata);
CLUMEN_API void add_region(Metadata& metadata, const RegionOfInterest& region);

/// Gets a small `rgb` copy of a frame, and the frame's number in its stream. It is called on a thread of the
/// handler's own, one call at a time. What it throws fails the stream.
using Analyzer = std::function<std::vector<RegionOfInterest>(const Frame& picture, int64_t number)>;

/// Gives an `analyze` handler this in place of its `analyzer=`, from the next frame. Throws for any other.
CLUMEN_API void set_analyzer(CLImageHandler& handler, Analyzer analyzer);

}  // namespace clumen
