#include "tests/gstreamer/rig.h"

#include <cstring>

namespace clumen::test {
namespace {

void start_gstreamer() {
    setenv("GST_PLUGIN_PATH", (build_folder() / "plugins/gstreamer/.libs").c_str(), /*overwrite=*/1);
    setenv("GST_REGISTRY", (build_folder() / "tests/gstreamer/registry.bin").c_str(), /*overwrite=*/1);
    setenv("CLUMEN_PLUGIN_PATH", stand_in_folder("gstreamer").c_str(), /*overwrite=*/1);
    gst_init(nullptr, nullptr);
    g_log_set_always_fatal(GLogLevelFlags(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING));
}

/// Calls `visit(row in the buffer, row in the frame, bytes)`.
template <typename Visit>
void for_each_row(GstBuffer* buffer, GstVideoInfo& info, GstMapFlags access, const Frame& frame,
                  Visit visit) {
    GstVideoFrame mapped;
    ASSERT_TRUE(gst_video_frame_map(&mapped, &info, buffer, access));
    const FrameFormat& shape = frame.format();
    const bool planar = shape.pixels.plane_count() == 3;
    for (int plane = 0; plane < shape.pixels.plane_count(); ++plane) {
        const int theirs = planar ? GST_VIDEO_INFO_COMP_PLANE(&info, plane) : plane;
        for (int y = 0; y < shape.pixels.rows(plane, shape.height); ++y)
            visit(static_cast<uint8_t*>(mapped.data[theirs]) + y * mapped.info.stride[theirs],
                  frame.row(plane, y), shape.pixels.row_bytes(plane, shape.width));
    }
    gst_video_frame_unmap(&mapped);
}

/// Bayer data is laid out as gray, padded to four pixels.
GstVideoInfo info_of(GstCaps* caps, const FrameFormat& shape) {
    GstVideoInfo info;
    if (shape.pixels.model() == ColorModel::Mosaic)
        gst_video_info_set_format(
            &info, shape.pixels.bits() > 8 ? GST_VIDEO_FORMAT_GRAY16_LE : GST_VIDEO_FORMAT_GRAY8,
            GST_ROUND_UP_4(shape.width), shape.height);
    else
        gst_video_info_from_caps(&info, caps);
#if GST_CHECK_VERSION(1, 24, 0)
    if (GstVideoInfoDmaDrm drm;
        gst_video_is_dma_drm_caps(caps) && gst_video_info_dma_drm_from_caps(&drm, caps))
        gst_video_info_dma_drm_to_video_info(&drm, &info);
#endif
    return info;
}

std::pair<Owned<GstObject>, GParamSpec*> look_up(void* element, const std::string& path) {
    GObject* owner = nullptr;
    GParamSpec* property = nullptr;
    if (!gst_child_proxy_lookup(GST_CHILD_PROXY(element), path.c_str(), &owner, &property))
        throw std::runtime_error("there is no property " + path);
    return {Owned<GstObject>(GST_OBJECT(owner)), property};
}

std::string text_of(GstMessage* message) {
    const GValue* error = gst_structure_get_value(gst_message_get_structure(message), "gerror");
    return static_cast<const GError*>(g_value_get_boxed(error))->message;
}

}  // namespace

void Elements::SetUp() {
    Layered::SetUp();
    if (!gst_is_initialized()) start_gstreamer();
}

std::string raw_caps(const std::string& name, int width, int height, const std::string& more) {
    return formatted("video/x-{},format={},width={},height={},framerate=25/1{}",
                     g_ascii_islower(name[0]) ? "bayer" : "raw", name, width, height, more);
}

Owned<GstBuffer> to_buffer(const Frame& frame, const std::string& caps, int number) {
    GstVideoInfo info = info_of(Owned<GstCaps>(gst_caps_from_string(caps.c_str())).get(), frame.format());
    Owned<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, info.size, nullptr));
    gst_buffer_memset(buffer.get(), 0, 0xff, info.size);
    for_each_row(buffer.get(), info, GST_MAP_WRITE, frame, std::memcpy);
    buffer->pts = number * period;
    buffer->duration = period;
    return buffer;
}

Owned<GstBuffer> with_video_meta(GstBuffer* buffer, const Frame& frame, GstVideoFormat name) {
    std::array<gsize, GST_VIDEO_MAX_PLANES> offsets{};
    std::array<gint, GST_VIDEO_MAX_PLANES> strides{};
    for (size_t i = 0; i < frame.planes().size(); ++i) {
        offsets[i] = frame.planes()[i].offset;
        strides[i] = static_cast<gint>(frame.planes()[i].pitch);
    }
    gst_buffer_add_video_meta_full(buffer, GST_VIDEO_FRAME_FLAG_NONE, name, frame.format().width,
                                   frame.format().height, frame.planes().size(), offsets.data(),
                                   strides.data());
    return Owned<GstBuffer>(buffer);
}

void add_crop(GstBuffer* buffer, guint x, guint y, guint width, guint height) {
    GstVideoCropMeta& crop = *gst_buffer_add_video_crop_meta(buffer);
    std::tie(crop.x, crop.y, crop.width, crop.height) = std::tuple(x, y, width, height);
}

Frame from_buffer(GstBuffer* buffer, GstCaps* caps, PixelFormat pixels) {
    FrameFormat shape{pixels};
    gst_structure_get(gst_caps_get_structure(caps, 0), "width", G_TYPE_INT, &shape.width, "height",
                      G_TYPE_INT, &shape.height, nullptr);
    Frame frame = Frame::allocate(shape);
    GstVideoInfo info = info_of(caps, shape);
    for_each_row(buffer, info, GST_MAP_READ, frame, [](const uint8_t* theirs, uint8_t* ours, size_t bytes) {
        std::memcpy(ours, theirs, bytes);
    });
    return frame;
}

Frame expected(std::string_view description, const Frame& input, const FrameFormat& output) {
    Pipeline pipeline(CLContext::create(), description);
    const FrameFormat made = pipeline.configure(input.format(), output);
    // Untagged and in plain memory, as `from_buffer` gives them.
    Frame result = Frame::allocate({made.pixels, made.width, made.height});
    pipeline.push(input, result);
    pipeline.drain();
    Frame copy = Frame::allocate(result.format());
    std::memcpy(copy.data(), result.data(), FrameLayout::of(made).bytes);
    return copy;
}

void set(void* element, const std::string& path, const std::string& text) {
    const auto [owner, property] = look_up(element, path);
    gst_util_set_object_arg(G_OBJECT(owner.get()), property->name, text.c_str());
}

std::string get(void* element, const std::string& path) {
    const auto [owner, property] = look_up(element, path);
    GValue value = G_VALUE_INIT;
    g_object_get_property(G_OBJECT(owner.get()), property->name, &value);
    std::string text = gst::take_text(G_VALUE_HOLDS_STRING(&value) ? g_value_dup_string(&value)
                                                                   : gst_value_serialize(&value));
    g_value_unset(&value);
    return text;
}

Bin::Bin(const std::string& description, bool is_pipeline) {
    std::string text = description + ' ';
    if (text.find("name=it") == std::string::npos) text.insert(text.find(' '), " name=it");
    GError* error = nullptr;
    GstElement* made = is_pipeline ? gst_parse_launch(text.c_str(), &error)
                                   : gst_parse_bin_from_description(text.c_str(), TRUE, &error);
    if (error) throw std::runtime_error(error->message);
    bin_.reset(GST_ELEMENT(gst_object_ref_sink(made)));
    bus_.reset(is_pipeline ? gst_element_get_bus(made) : gst_bus_new());
    gst_element_set_bus(made, bus_.get());
}

Bin::~Bin() {
    gst_element_set_state(bin_.get(), GST_STATE_NULL);
    gst_bus_set_flushing(bus_.get(), TRUE);
}

GstElement* Bin::element(const char* name) const {
    // The bin keeps it.
    return Owned<GstElement>(gst_bin_get_by_name(GST_BIN(bin_.get()), name)).get();
}

std::string Bin::play() {
    gst_element_set_state(bin_.get(), GST_STATE_PLAYING);
    while (GstMessage* message = gst_bus_timed_pop(bus_.get(), 120 * GST_SECOND)) {
        seen_.emplace_back(message);
        if (message->type == GST_MESSAGE_EOS) return "";
        if (message->type == GST_MESSAGE_ERROR) return text_of(message);
    }
    return "the stream never ended";
}

std::vector<Owned<GstMessage>> Bin::messages(GstMessageType type) {
    while (GstMessage* message = gst_bus_pop(bus_.get())) seen_.emplace_back(message);
    std::vector<Owned<GstMessage>> found;
    for (Owned<GstMessage>& message : seen_)
        if (message && message->type == type) found.push_back(std::move(message));
    return found;
}

std::vector<std::string> Bin::texts(GstMessageType type) {
    std::vector<std::string> found;
    for (const auto& message : messages(type)) found.push_back(text_of(message.get()));
    return found;
}

std::string Bin::field(const char* name, const char* pad) const {
    const Owned<GstCaps> caps(
        gst_pad_get_current_caps(Owned<GstPad>(gst_element_get_static_pad(it(), pad)).get()));
    const GValue* value =
        caps ? gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), name) : nullptr;
    if (!value) return "";
    return G_VALUE_HOLDS_STRING(value) ? g_value_get_string(value)
                                       : gst::take_text(gst_value_serialize(value));
}

Rig::Rig(const std::string& description, const std::string& input, const std::string& output)
    : Bin(description, false), harness(gst_harness_new_with_element(native(), "sink", "src")) {
    if (!output.empty()) gst_harness_set_sink_caps_str(harness, output.c_str());
    if (!input.empty()) feed(input);
}

void Rig::feed(const std::string& caps) {
    const Owned<GstCaps> parsed(gst_caps_from_string(caps.c_str()));
    // The harness's own call aborts if the caps are refused.
    send(gst_event_new_caps(parsed.get()));
    if (!std::exchange(caps_, caps).empty()) return;
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    send(gst_event_new_segment(&segment));
}

GstFlowReturn Rig::push_gray(int code) {
    return push(flat_frame({"gray8", std::stoi(field("width", "sink")), std::stoi(field("height", "sink"))},
                           {1.0 * code}));
}

void Rig::flush() {
    send(gst_event_new_flush_start());
    send(gst_event_new_flush_stop(TRUE));
    feed(std::exchange(caps_, ""));
}

Frame Rig::pull(PixelFormat pixels) const {
    const Owned<GstBuffer> buffer = pull();
    if (!buffer) throw std::runtime_error("no buffer came out");
    return from_buffer(buffer.get(), Owned<GstCaps>(gst_pad_get_current_caps(harness->sinkpad)).get(),
                       pixels);
}

std::vector<int> Rig::codes() const {
    std::vector<int> found;
    while (const Owned<GstBuffer> buffer{gst_harness_try_pull(harness)}) {
        uint8_t code = 0;
        gst_buffer_extract(buffer.get(), 0, &code, 1);
        found.push_back(code);
    }
    return found;
}

Owned<GstQuery> Rig::ask_allocation() const {
    Owned<GstQuery> query(
        gst_query_new_allocation(Owned<GstCaps>(gst_caps_from_string(caps_.c_str())).get(), TRUE));
    EXPECT_TRUE(gst_pad_peer_query(harness->srcpad, query.get()));
    return query;
}

void Rig::lend(GstBufferPool* pool, GstAllocator* allocator) {
    pool_ = gst::share(pool);
    allocator_ = gst::share(allocator);
    const auto answer = [](GstPad*, GstPadProbeInfo* info, gpointer data) {
        GstQuery* query = GST_PAD_PROBE_INFO_QUERY(info);
        if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION) return GST_PAD_PROBE_OK;
        const Rig& self = *static_cast<Rig*>(data);
        gst_query_add_allocation_pool(query, self.pool_.get(), 0, 1, 0);
        if (self.allocator_) gst_query_add_allocation_param(query, self.allocator_.get(), nullptr);
        gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
        return GST_PAD_PROBE_HANDLED;
    };
    gst_pad_add_probe(harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, answer, this, nullptr);
}

}  // namespace clumen::test
