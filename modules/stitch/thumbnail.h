// Small copies of the inputs, for the ribbon and for the host.
#pragma once

#include <clumen/pipeline/lower/host_planes.h>

#include "modules/stitch/strip_map.h"

namespace clumen::stitching {

/// An input, shrunk and as YUV.
struct Thumbnail {
    /// Shrunk by `factor`.
    Plane luma;
    /// Shrunk by twice that: Y, and then U and V unless the picture is grey.
    Planes coarse;
    int factor = 1;
};

Thumbnail add_thumbnail(Graph& graph, const Picture& picture, int factor);

/// The matrix of a thumbnail's YUV.
YuvMatrix thumbnail_matrix(const Picture& picture);

/// The host's copies of one frame's thumbnails. A host step reads only one fetch, so they arrive one by one.
class HostThumbnails {
public:
    explicit HostThumbnails(size_t inputs) : samples_(inputs), pictures_(inputs) {}
    HostThumbnails(const HostThumbnails&) = delete;
    HostThumbnails& operator=(const HostThumbnails&) = delete;

    /// Adds the steps that bring them to the host, in the frames that are `wanted`. Later steps may read
    /// them.
    static std::shared_ptr<const HostThumbnails> add(Graph& graph, const std::vector<Thumbnail>& thumbnails,
                                                     bool (*wanted)(int64_t frame));

    /// By input, and of the latest frame that was wanted.
    const std::vector<SmallPicture>& pictures() const { return pictures_; }

private:
    void keep(size_t input, int factor, const Fetched& fetched, std::span<const int64_t> words);

    /// What `pictures_` point into.
    std::vector<std::array<std::vector<float>, 3>> samples_;
    std::vector<SmallPicture> pictures_;
};

}  // namespace clumen::stitching
