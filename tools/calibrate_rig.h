// The calibrations that end in a rig file.
#pragma once

#include <clumen/pipeline/pipeline.h>

#include "modules/calibration/contact_sheet.h"
#include "modules/calibration/pose.h"
#include "modules/io/clip.h"
#include "modules/io/output_file.h"
#include "modules/io/writer.h"
#include "modules/lens/rig.h"
#include "tools/flags.h"

namespace clumen::cli {

struct RigOptions {
    io::InputOptions input;
    io::Selection selection;
    std::string device;
    std::string output;
    std::string preview;
};

void add_rig_flags(const Command& command, RigOptions& options);

/// Throws, and writes nothing, if `rig` could not be read back.
void save_rig(io::OutputFile& file, const lens::Rig& rig, const std::string& comment);

/// On standard output, unless the rig file or the preview goes there.
void print_rig_report(const std::string& report, const io::OutputFile& file, const std::string& preview);

/// Frames of any format, upright and gray.
class GrayConverter {
public:
    explicit GrayConverter(const std::string& device);

    calibration::GrayPicture operator()(const Frame& frame);

private:
    Pipeline pipeline_;
    std::optional<FrameFormat> format_;
};

/// The rig file and the preview. Both are opened first, so that a wrong name does not cost the work.
class RigOutputs {
public:
    /// Neither may replace one of `inputs`.
    RigOutputs(const RigOptions& options, const std::vector<std::string>& inputs);

    /// Red where the fit misses by more than two pixels, or all over if the picture was not `used`.
    void ring_marks(size_t picture, const calibration::Sighting& sighting, const lens::Lens& lens,
                    bool used = true);
    /// Worth writing even if there is no result.
    void write_preview();
    void finish(const lens::Rig& rig, const std::string& comment, const std::string& report);

    calibration::ContactSheet sheet;

private:
    std::string preview_path_;
    std::unique_ptr<io::Writer> preview_;
    io::OutputFile file_;
};

}  // namespace clumen::cli
