#include <clumen/base/text.h>
#include <clumen/cl/binary_container.h>
#include <clumen/cl/bundle.h>

namespace clumen {
namespace {

class Writer {
public:
    void number(uint64_t value) { append_word(bytes, value); }
    void text(const std::string& value) {
        number(value.size());
        bytes.insert(bytes.end(), value.begin(), value.end());
    }
    template <typename T, typename Visit>
    void list(const std::vector<T>& items, Visit visit) {
        number(items.size());
        for (const T& item : items) visit(item);
    }
    void kind(ArgumentInfo::Kind value) { number(static_cast<uint64_t>(value)); }

    std::vector<uint8_t> bytes;
};

class Reader {
public:
    explicit Reader(std::span<const uint8_t> bytes) : rest_(bytes) {}

    void number(size_t& value) { value = next(); }
    void text(std::string& value) {
        const auto bytes = take(next());
        value.assign(bytes.begin(), bytes.end());
    }
    template <typename T, typename Visit>
    void list(std::vector<T>& items, Visit visit) {
        for (uint64_t count = next(); count > 0; --count) visit(items.emplace_back());
    }
    void kind(ArgumentInfo::Kind& value) {
        const uint64_t found = next();
        if (found > static_cast<uint64_t>(ArgumentInfo::Kind::Sampler)) refuse();
        value = static_cast<ArgumentInfo::Kind>(found);
    }

private:
    [[noreturn]] static void refuse() { fail(ErrorCode::BadData, "the program binary is malformed"); }

    uint64_t next() { return read_word(take(8)); }
    std::span<const uint8_t> take(uint64_t count) {
        if (count > rest_.size()) refuse();
        return std::exchange(rest_, rest_.subspan(count)).first(count);
    }

    std::span<const uint8_t> rest_;
};

using Tunings = std::vector<std::pair<std::string, std::string>>;

/// The layout, once for both directions.
template <typename Stream, typename Device, typename Programs>
void transfer(Stream& stream, Device& device, Programs& programs, Tunings& tunings) {
    for (auto* field :
         {&device.name, &device.version, &device.driver, &device.platform, &device.platform_version})
        stream.text(*field);
    stream.list(programs, [&](auto& program) {
        stream.text(program.key);
        stream.text(program.flags);
        stream.list(program.kernels, [&](auto& kernel) {
            stream.text(kernel.name);
            for (auto& size : kernel.required_group) stream.number(size);
            stream.list(kernel.arguments, [&](auto& argument) {
                stream.text(argument.name);
                stream.text(argument.type);
                stream.kind(argument.kind);
                stream.number(argument.bytes);
                stream.text(argument.space);
            });
        });
        stream.text(program.driver_binary);
    });
    stream.list(tunings, [&](auto& tuning) {
        stream.text(tuning.first);
        stream.text(tuning.second);
    });
}

void check_maker(const DeviceInfo& maker, const DeviceInfo& device) {
    const auto check = [&](std::string_view what, const std::string DeviceInfo::*field) {
        if (maker.*field != device.*field)
            fail(ErrorCode::Unsupported, "the program binary is for {} '{}', not '{}'; compile it again here",
                 what, maker.*field, device.*field);
    };
    check("the device", &DeviceInfo::name);
    check("the platform", &DeviceInfo::platform);
    check("driver version", &DeviceInfo::driver);
    check("device version", &DeviceInfo::version);
    check("platform version", &DeviceInfo::platform_version);
}

}  // namespace

std::vector<uint8_t> write_bundle(const Bundle& bundle, const DeviceInfo& device) {
    Writer writer;
    Tunings tunings(bundle.tunings.begin(), bundle.tunings.end());
    transfer(writer, device, bundle.programs, tunings);
    return seal_binary(writer.bytes);
}

Bundle read_bundle(std::span<const uint8_t> container, const DeviceInfo& device) {
    Reader reader(open_binary(container));
    DeviceInfo maker;
    Bundle bundle;
    Tunings tunings;
    transfer(reader, maker, bundle.programs, tunings);
    check_maker(maker, device);
    bundle.tunings.insert(tunings.begin(), tunings.end());
    return bundle;
}

}  // namespace clumen
