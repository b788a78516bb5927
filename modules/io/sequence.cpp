#include "modules/io/sequence.h"

namespace clumen::io {
namespace {

class SequenceReader : public Reader {
public:
    SequenceReader(std::vector<std::string> files, OpenFile open)
        : open_(std::move(open)), current_(open_(files.front())) {
        info_.format = current_->info().format;
        if (const auto each = current_->info().frames) info_.frames = *each * std::ssize(files);
        info_.files = std::move(files);
    }

    std::optional<Frame> read() override {
        for (;;) {
            if (auto frame = current_->read()) return frame;
            if (next_ == info_.files.size()) return std::nullopt;
            current_ = open_(info_.files[next_++]);
        }
    }

private:
    OpenFile open_;
    std::unique_ptr<Reader> current_;
    size_t next_ = 1;
};

class SequenceWriter : public Writer {
public:
    explicit SequenceWriter(OpenNumber open) : open_(std::move(open)), first_(open_(1)) {}

    FrameFormat choose(const FrameFormat& natural, FrameFormat wanted) const override {
        return first_->choose(natural, wanted);
    }
    bool takes_changes() const override { return first_->takes_changes(); }

    void write(const Frame& frame) override {
        const std::unique_ptr<Writer> later = ++written_ > 1 ? open_(written_) : nullptr;
        Writer& file = later ? *later : *first_;
        file.write(frame);
        file.finish();
    }

    void finish() override {}

private:
    OpenNumber open_;
    /// Stays, to answer for the rest.
    std::unique_ptr<Writer> first_;
    int64_t written_ = 0;
};

}  // namespace

std::unique_ptr<Reader> open_sequence_reader(std::vector<std::string> files, OpenFile open) {
    return std::make_unique<SequenceReader>(std::move(files), std::move(open));
}

std::unique_ptr<Writer> open_sequence_writer(OpenNumber open) {
    return std::make_unique<SequenceWriter>(std::move(open));
}

}  // namespace clumen::io
