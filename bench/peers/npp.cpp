// The workloads in NVIDIA's NPP, on frames that stay on the device: its one demosaic, one folded matrix, its
// one curve, and the filters on the I420 planes.
#include <cmath>
#include <numeric>

#include <cuda_runtime_api.h>
#include <npp.h>

#include <clumen/base/text.h>

#include "bench/peers/peers.h"
#include "bench/work/develop.h"

namespace clumen::bench {
namespace {

void check(cudaError_t status) {
    if (status != cudaSuccess) fail(ErrorCode::Device, "CUDA: {}", cudaGetErrorString(status));
}

void check(NppStatus status, std::string_view step) {
    if (status < NPP_SUCCESS) fail(ErrorCode::Device, "NPP's {} failed with status {}", step, int{status});
}

template <typename T>
std::shared_ptr<T> allocate(size_t count, const void* contents = nullptr) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)));
    std::shared_ptr<T> owner(static_cast<T*>(memory), cudaFree);
    if (contents) check(cudaMemcpy(memory, contents, count * sizeof(T), cudaMemcpyHostToDevice));
    return owner;
}

std::shared_ptr<CUevent_st> create_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event));
    return {event, cudaEventDestroy};
}

/// For the default stream. CUDA 13 has no call that fills this in.
NppStreamContext stream_context() {
    NppStreamContext context{};
    cudaDeviceProp device{};
    check(cudaGetDevice(&context.nCudaDeviceId));
    check(cudaGetDeviceProperties(&device, context.nCudaDeviceId));
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    return context;
}

struct Gaussian {
    explicit Gaussian(float sigma) : count(2 * static_cast<int>(std::ceil(3 * sigma)) + 1) {
        std::vector<float> weights;
        for (int i = -count / 2; i <= count / 2; ++i)
            weights.push_back(std::exp(-i * i / (2 * sigma * sigma)));
        const float total = std::reduce(weights.begin(), weights.end());
        for (float& weight : weights) weight /= total;
        taps = allocate<Npp32f>(count, weights.data());
    }

    int count;
    std::shared_ptr<Npp32f> taps;
};

class NppPeer : public Contender {
public:
    NppPeer(const Frame& mosaic, bool filtered, size_t ring_length)
        : filtered_(filtered),
          size_{mosaic.format().width, mosaic.format().height},
          pixels_(static_cast<size_t>(size_.width) * size_.height) {
        for (size_t count = 0; count < ring_length; ++count) {
            inputs_.push_back(allocate<Npp16u>(pixels_, mosaic.data()));
            outputs_.push_back(allocate<Npp8u>(pixels_ * 3 / 2));
        }
    }

    double run(int frames) override {
        check(cudaEventRecord(start_.get()));
        for (int count = 0; count < frames; ++count, ++turn_) {
            Npp8u* output = outputs_[turn_ % outputs_.size()].get();
            develop(inputs_[turn_ % inputs_.size()].get(), filtered_ ? unfiltered_.get() : output);
            if (filtered_) filter(unfiltered_.get(), output);
        }
        check(cudaEventRecord(end_.get()));
        check(cudaEventSynchronize(end_.get()));
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, start_.get(), end_.get()));
        return milliseconds;
    }

    Frame result() override {
        Frame frame = Frame::allocate(
            {"i420", size_.width, size_.height, {.transfer = {Transfer::Bt709}, .matrix = YuvMatrix::Bt601}});
        check(cudaMemcpy(frame.data(), outputs_[0].get(), pixels_ * 3 / 2, cudaMemcpyDeviceToHost));
        return frame;
    }

private:
    std::array<Npp8u*, 3> planes(Npp8u* i420) const { return {i420, i420 + pixels_, i420 + pixels_ * 5 / 4}; }

    void develop(const Npp16u* mosaic, Npp8u* i420) const {
        const int width = size_.width;
        std::array pitches{width, width / 2, width / 2};
        // NOLINTNEXTLINE(modernize-avoid-c-arrays): NPP's type.
        const auto* twist = reinterpret_cast<const Npp32f(*)[4]>(matrix_.data());
        check(nppiCFAToRGB_16u_C1C3R_Ctx(mosaic, 2 * width, size_, {0, 0, width, size_.height}, deep_.get(),
                                         6 * width, NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED, stream_),
              "demosaic");
        check(nppiColorTwist32f_16u_C3IR_Ctx(deep_.get(), 6 * width, size_, twist, stream_), "matrix");
        check(nppiScale_16u8u_C3R_Ctx(deep_.get(), 6 * width, rgb_.get(), 3 * width, size_, NPP_ALG_HINT_FAST,
                                      stream_),
              "scaling");
        check(nppiGammaFwd_8u_C3IR_Ctx(rgb_.get(), 3 * width, size_, stream_), "curve");
        check(nppiRGBToYCbCr420_8u_C3P3R_Ctx(rgb_.get(), 3 * width, planes(i420).data(), pitches.data(),
                                             size_, stream_),
              "conversion");
    }

    void blur(const Npp8u* from, Npp8u* to, NppiSize size, const Gaussian& by) const {
        check(
            nppiFilterGaussAdvancedBorder_8u_C1R_Ctx(from, size.width, size, {0, 0}, to, size.width, size,
                                                     by.count, by.taps.get(), NPP_BORDER_REPLICATE, stream_),
            "blur");
    }

    void filter(Npp8u* from, Npp8u* to) const {
        blur(from, blurred_.get(), size_, luma_blur_);
        check(nppiFilterBorder_8u_C1R_Ctx(blurred_.get(), size_.width, size_, {0, 0}, to, size_.width, size_,
                                          sharpen_.get(), {3, 3}, {1, 1}, sharpen_divisor,
                                          NPP_BORDER_REPLICATE, stream_),
              "sharpening");
        for (const int index : {1, 2})
            blur(planes(from)[index], planes(to)[index], {size_.width / 2, size_.height / 2}, chroma_blur_);
    }

    bool filtered_;
    NppiSize size_;
    size_t pixels_;
    NppStreamContext stream_ = stream_context();
    std::array<std::array<float, 4>, 3> matrix_ = folded_matrix();
    Gaussian luma_blur_{1};
    Gaussian chroma_blur_{0.5};
    std::shared_ptr<Npp32s> sharpen_ = allocate<Npp32s>(sharpen_weights.size(), sharpen_weights.data());
    /// Every frame uses the same scratch planes, so they get what the cache has to give.
    std::shared_ptr<Npp16u> deep_ = allocate<Npp16u>(3 * pixels_);
    std::shared_ptr<Npp8u> rgb_ = allocate<Npp8u>(3 * pixels_);
    std::shared_ptr<Npp8u> unfiltered_ = allocate<Npp8u>(pixels_ * 3 / 2);
    std::shared_ptr<Npp8u> blurred_ = allocate<Npp8u>(pixels_);
    std::vector<std::shared_ptr<Npp16u>> inputs_;
    std::vector<std::shared_ptr<Npp8u>> outputs_;
    std::shared_ptr<CUevent_st> start_ = create_event();
    std::shared_ptr<CUevent_st> end_ = create_event();
    size_t turn_ = 0;
};

}  // namespace

Peer npp_develop(const Frame& mosaic, bool filtered) {
    return {.name = "NPP",
            .make = [=](const Workload& work,
                        int) { return std::make_unique<NppPeer>(mosaic, filtered, work.ring_length()); },
            .clock = "device"};
}

}  // namespace clumen::bench
