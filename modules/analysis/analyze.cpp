#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/lower/convert.h>
#include <clumen/pipeline/lower/host_planes.h>

#include "modules/analysis/loader.h"
#include "modules/analysis/neighbours.h"
#include "modules/analysis/worker.h"

namespace clumen {
namespace {

/// With square pixels and at most `size` of them along a side, in a display's curve.
Picture small_copy(Graph& graph, Picture picture, int size) {
    const double width = 1.0 * picture.width * picture.pixel_aspect.num / picture.pixel_aspect.den;
    const double factor = std::min(1.0, size / std::max<double>(width, picture.height));
    const auto side = [&](double length) {
        return std::max(static_cast<int>(std::lround(length * factor)), min_frame_size);
    };
    const auto stretch = [](int from, int to) { return AxisMap{1.0 * from / to, 0.5 * from / to - 0.5}; };
    Warp warp{.width = side(width), .height = side(picture.height), .filter = Filter::Area};
    warp.x = stretch(picture.width, warp.width);
    warp.y = stretch(picture.height, warp.height);
    picture.alpha.reset();
    if (warp.width != picture.width || warp.height != picture.height)
        picture = graph.warp(std::move(picture), std::move(warp));
    picture = graph.convert(std::move(picture), {.models = {ColorModel::Rgb}});
    if (picture.color.transfer.curve != Transfer::Linear) return picture;
    const Primaries primaries = picture.color.primaries;
    return to_light(graph, std::move(picture), {Transfer::Srgb}, primaries);
}

/// `codes` has a pixel's three bytes in each number.
Frame to_frame(const std::vector<float>& codes, const Grid& grid) {
    Frame frame = Frame::allocate(FrameFormat{"rgb", grid.width, grid.height}.with_defaults());
    uint8_t* byte = frame.data();
    for (const float code : codes)
        for (const int shift : {0, 8, 16}) *byte++ = static_cast<uint8_t>(static_cast<int>(code) >> shift);
    return frame;
}

void check_region(const RegionOfInterest& region, int64_t frame) {
    const std::array numbers{region.x, region.y, region.width, region.height, region.confidence};
    if (!std::ranges::all_of(numbers, is_region_number) || region.width < 0 || region.height < 0 ||
        region.confidence < 0 || region.confidence > 1 || region.label.empty())
        fail(ErrorCode::BadData,
             "at frame {} the analyser gave '{}', {}x{} at ({}, {}), with confidence {}; a region needs a "
             "label, a size and a confidence from 0 to 1",
             frame, region.label, region.width, region.height, region.x, region.y, region.confidence);
}

bool waits(const FrameState& frame) {
    const std::string& wait = frame.settings.text("wait");
    return wait == "auto" ? !frame.metadata.contains(live_key) : wait == "always";
}

/// One plan's frames on their way through the analyser.
struct Traffic {
    struct Pending {
        int64_t frame;
        std::future<AnalysisWorker::Regions> regions;

        bool is_done() const {
            return regions.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        }
    };

    std::deque<Pending> pending;
    int64_t next_due = 0;
    /// The latest frame with a result, and that result.
    std::optional<int64_t> analysed;
    AnalysisWorker::Regions regions;

    bool takes(const FrameState& frame) const {
        return frame.index >= next_due && (waits(frame) || pending.empty() || pending.back().is_done());
    }

    void collect(const FrameState& frame) {
        while (!pending.empty() && pending.front().frame <= frame.index &&
               (waits(frame) || pending.front().is_done())) {
            analysed = pending.front().frame;
            regions = pending.front().regions.get();
            pending.pop_front();
        }
    }

    void annotate(const FrameState& frame, const Framing& framing) const {
        const double age = analysed ? static_cast<double>(frame.index - *analysed) : HUGE_VAL;
        std::vector<double>& oldest = frame.metadata[analysis_age_key];
        oldest = {oldest.empty() ? age : std::max(oldest[0], age)};
        for (RegionOfInterest region : regions) {
            check_region(region, analysed.value_or(0));
            region.age = static_cast<int>(age);
            if (region.confidence >= frame.settings.number("min-confidence"))
                add_region(frame.metadata, to_input(region, framing));
        }
    }
};

std::vector<RegionFeedback::Listener> listeners_in_reach(Graph& graph) {
    std::vector<RegionFeedback::Listener> listeners;
    for (const auto& listener : graph.shared<RegionFeedback>().listeners) {
        if (listener.bends == graph.shared<RegionTrail>().bends)
            listeners.push_back(listener);
        else if (listener.wanted)
            graph.warn(
                "exposure cannot meter regions that are found after the picture is warped; put analyze "
                "before the warp");
    }
    return listeners;
}

class Analyze : public CLImageHandler, public TakesAnalyzer {
public:
    using CLImageHandler::CLImageHandler;

    void take(Analyzer analyzer) override {
        if (!analyzer) fail(ErrorCode::InvalidArgument, "the analyser is an empty function");
        const std::scoped_lock lock(mutex_);
        given_ = std::make_shared<Analyzer>(std::move(analyzer));
    }

    std::vector<std::filesystem::path> files() const override {
        const auto now = settings();
        return now->is_set("analyzer") ? std::vector{analyzer_path(now->text("analyzer"))}
                                       : std::vector<std::filesystem::path>{};
    }

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        analyzer(settings);
        const Picture small = small_copy(graph, picture, settings.integer("size"));
        const Fetched fetched = fetch(graph, graph.add({.source = CLSource::builtin("analysis/analyze.cl"),
                                                        .function = "pack_rgb",
                                                        .inputs = {Operand::point(small.planes)}}));
        const auto traffic = std::make_shared<Traffic>();
        const int interval = settings.integer("interval");
        int& longest = graph.shared<AnalysisInterval>().frames;
        longest = std::max(longest, interval);

        const auto submit = [=, this](const FrameState& frame, std::span<const int64_t> words) {
            if (frame.index == 0) {
                worker_.cancel();
                *traffic = {};
            }
            if (!traffic->takes(frame)) return;
            traffic->next_due = frame.index + interval;
            auto job = [find = analyzer(frame.settings), codes = fetched.plane(words),
                        grid = fetched.grids[0],
                        number = frame.index] { return (*find)(to_frame(codes, grid), number); };
            traffic->pending.push_back({frame.index, worker_.submit(std::move(job))});
        };
        graph.add(HostStep{"send to the analyser", fetched.statistics, 0, submit});

        // A frame later, so that the analyser works while the stream does.
        const bool were_lost = !std::exchange(graph.shared<RegionTrail>().lost_in, {}).empty();
        const auto collect = [=, framing = small.framing, listeners = listeners_in_reach(graph)](
                                 const FrameState& frame, std::span<const int64_t>) {
            if (were_lost) erase_regions(frame.metadata);
            traffic->collect(frame);
            traffic->annotate(frame, framing);
            for (const auto& listener : listeners) *listener.latest = regions_of(frame.metadata);
        };
        graph.add(HostStep{"take its regions", std::nullopt, 1, collect});
        return picture;
    }

private:
    /// A loaded one lasts through new plans, since a model may take long to start.
    std::shared_ptr<Analyzer> analyzer(const Settings& settings) {
        const std::scoped_lock lock(mutex_);
        if (given_) return given_;
        if (!settings.is_set("analyzer"))
            fail(ErrorCode::InvalidArgument,
                 "analyze needs analyzer=, such as faces or a shared object's path");
        const std::pair wanted(settings.text("analyzer"), settings.text("analyzer-options"));
        if (!loaded_ || wanted != loaded_from_) {
            loaded_ = std::make_shared<Analyzer>(load_analyzer(wanted.first, wanted.second));
            loaded_from_ = wanted;
        }
        return loaded_;
    }

    std::mutex mutex_;
    std::shared_ptr<Analyzer> given_;
    std::shared_ptr<Analyzer> loaded_;
    std::pair<std::string, std::string> loaded_from_;
    AnalysisWorker worker_;
};

}  // namespace

HandlerInfo analyze_handler() {
    using enum Parameter::Type;
    return {
        .name = "analyze",
        .summary = "Has an analyser find regions, such as faces, and leaves the picture as it is",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters =
            {{.name = "analyzer",
              .type = Text,
              .help =
                  "A shared object's path, or an installed analyser such as faces; else the program's own"},
             {.name = "analyzer-options",
              .type = Text,
              .help = "Text for the analyser to interpret",
              .initial = ""},
             {.name = "size",
              .type = Integer,
              .help = "The longest side that the analyser's copy may have",
              .initial = 640.0,
              .minimum = 16,
              .maximum = 4096},
             {.name = "interval",
              .type = Integer,
              .help = "Analyse at most one frame in this many",
              .initial = 1.0,
              .minimum = 1,
              .maximum = 1000},
             {.name = "wait",
              .type = Choice,
              .help = "Whether the stream waits for a slow analyser; auto does unless the source is live",
              .initial = "auto",
              .choices = {"auto", "always", "never"},
              .live = true},
             {.name = "min-confidence",
              .help = "Regions under this are dropped",
              .initial = 0.0,
              .maximum = 1,
              .live = true}},
        .create = create_handler<Analyze>,
    };
}

}  // namespace clumen
