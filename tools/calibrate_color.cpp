#include <algorithm>
#include <cmath>

#include <clumen/base/log.h>

#include "modules/calibration/find_chart.h"
#include "modules/calibration/preview.h"
#include "modules/io/output_file.h"
#include "modules/io/path.h"
#include "modules/io/writer.h"
#include "modules/tuning/tuning_file.h"
#include "tools/calibrate.h"
#include "tools/calibrate_report.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

using namespace calibration;

void check_usage(const ColorCalibrationOptions& options) {
    if (options.shots.empty() || options.shots.front().path.empty())
        fail(ErrorCode::InvalidArgument,
             "calibrate color needs -i, a raw picture of a ColorChecker, or --flat; see --help");
    if (options.output.empty())
        fail(ErrorCode::InvalidArgument, "calibrate color needs -o (or --output); see --help");
    std::vector<std::string> outputs{options.output};
    for (const ShotOptions& shot : options.shots) {
        if (shot.is_flat && (shot.corners || shot.gain || !shot.preview.empty()))
            fail(ErrorCode::InvalidArgument,
                 "--corners, --gain and --preview follow the -i that they are for, not --flat");
        if (shot.preview.empty()) continue;
        for (const std::string& other : outputs)
            if (io::same_place(shot.preview, other))
                fail(ErrorCode::InvalidArgument, "two outputs are both {}", io::output_name(other));
        outputs.push_back(shot.preview);
    }
}

/// Flags beat what the input says of itself.
Levels levels_of(const ColorCalibrationOptions& options, const FrameFormat& shape) {
    const double greatest = std::exp2(shape.pixels.bits()) - 1;
    Levels levels{shape.sensor.black_level.value_or(std::array<double, 4>{}),
                  options.white.value_or(shape.sensor.white_level.value_or(greatest))};
    for (size_t site = 0; site < 4 && !options.black.empty(); ++site)
        levels.black[site] = options.black[site % options.black.size()];
    if (levels.white > greatest)
        fail(ErrorCode::InvalidArgument, "the white level, {:g}, is past the greatest code of {}, {:g}",
             levels.white, shape.pixels.name(), greatest);
    if (const double black = std::ranges::max(levels.black); black + 1 > levels.white)
        fail(ErrorCode::InvalidArgument,
             "the black level, {:g}, must be below white, which is {:g} in the input's codes", black,
             levels.white);
    return levels;
}

/// The gains hold only at the black level that they were fitted at, so the file has it unless the input says
/// it.
void add_levels(Tuning& tuning, const Rgb& flare, const ColorCalibrationOptions& options,
                const FrameFormat& shape) {
    const Levels levels = levels_of(options, shape);
    const double codes = std::exp2(shape.pixels.bits());
    if (options.white) tuning.white_level = levels.white / codes;
    if (options.black.empty() && shape.sensor.black_level && std::ranges::max(flare) == 0) return;
    for (size_t c = 0; c < 3; ++c) tuning.flare[c] = flare[c] * (levels.white - levels.black[0]) / codes;
    auto& black = tuning.black_level.emplace();
    for (int site = 0; site < 4; ++site)
        black[site] = levels.black[site ^ static_cast<int>(shape.pixels.bayer_order())] / codes +
                      tuning.flare[(site + 1) / 2];
}

/// The user's pictures, measured.
class Session {
public:
    explicit Session(const ColorCalibrationOptions& options) : options_(options) {
        for (const ShotOptions& shot : options.shots) {
            const io::StreamInfo& info =
                clips_.emplace_back(shot.path, options.input, options.selection).info();
            if (info.format.pixels.model() != ColorModel::Mosaic)
                fail(ErrorCode::InvalidArgument,
                     "{} is {}, but calibration needs the sensor's own Bayer data", io::input_name(shot.path),
                     info.format.pixels.name());
            inputs.files.insert(inputs.files.end(), info.files.begin(), info.files.end());
        }
        inputs.format = clips_.front().info().format;
    }

    void measure() {
        for (size_t i = 0; i < clips_.size(); ++i) {
            const Frame frame = clips_[i].read().value();
            const ShotOptions& shot = options_.shots[i];
            try {
                measure(shot, frame);
            } catch (const Error& error) {
                fail(error.code(), "{}: {}", io::input_name(shot.path), error.what());
            }
        }
    }

    /// Undeveloped if there is no result, which is when they help most.
    void write_previews(const std::vector<ChartOutcome>& outcomes) const {
        for (const auto& [chart, picture, writer] : previews_) {
            writer->write(draw_patches(picture, charts[chart].patches,
                                       outcomes.empty() ? Development{} : outcomes[chart].development));
            writer->finish();
        }
    }

    io::StreamInfo inputs;
    std::vector<MeasuredChart> charts;
    std::vector<MeasuredFlat> flats;

private:
    struct Preview {
        size_t chart;
        RawPicture picture;
        std::unique_ptr<io::Writer> writer;
    };

    void measure(const ShotOptions& shot, const Frame& frame) {
        // Shading belongs to the sensor, however the camera was held.
        FrameFormat shape = frame.format();
        if (shot.is_flat) shape.orientation = {};
        RawPicture picture =
            RawPicture::unpack(Frame(shape, {frame.planes()[0]}), levels_of(options_, shape));
        const Circumstances known{io::input_name(shot.path), shot.temperature, shot.gain.value_or(1)};
        if (shot.is_flat) return flats.push_back({known, FlatField::measure(picture)});

        const auto corners = shot.corners ? shot.corners : find_chart(picture);
        if (!corners)
            fail(ErrorCode::BadData,
                 "found no ColorChecker; check the Bayer order, or give --corners: x,y of the centres of "
                 "dark skin, bluish green, white and black");
        charts.push_back({known,
                          sample_chart(picture, *corners),
                          {2.0 * picture.columns, 2.0 * picture.rows},
                          shape.orientation});
        if (shot.preview.empty()) return;
        previews_.push_back({charts.size() - 1, std::move(picture), open_rgb_preview(shot.preview, inputs)});
    }

    const ColorCalibrationOptions& options_;
    std::vector<io::Clip> clips_;
    std::vector<Preview> previews_;
};

}  // namespace

void calibrate_color(const ColorCalibrationOptions& options) {
    check_usage(options);
    Session session(options);
    io::refuse_overwriting(session.inputs.files, {options.output});
    io::OutputFile file(options.output, true);
    const FrameFormat& shape = session.inputs.format;
    session.measure();

    ColorCalibration result;
    try {
        result = calibration::calibrate_color(session.charts, session.flats);
    } catch (const Error&) {
        session.write_previews({});
        throw;
    }
    session.write_previews(result.charts);
    if (options.black.empty() && !shape.sensor.black_level)
        log(LogLevel::Warning, "the black level is not known, so it is taken as 0; give --black-level");
    warn_of_doubts(session.charts, result);

    add_levels(result.tuning, result.flare, options, shape);
    const std::string text = write_tuning(result.tuning, shape.pixels.bits(),
                                          formatted("From clumen calibrate color, on {}", to_string(shape)));
    parse_tuning("that these pictures give", text);  // Nothing is written that could not be read.
    file.write(text);
    file.commit();
    // Standard output may be the file.
    std::fputs(calibration_report(session.charts, session.flats, result).c_str(),
               file.is_stream() ? stderr : stdout);
}

}  // namespace clumen::cli
