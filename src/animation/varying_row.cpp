#include "animation/varying_row.hpp"

#include <cstring>

namespace smear {
namespace {

class AnimatedValueSignal final : public Signal {
public:
    explicit AnimatedValueSignal(const AnimatedValue& animated) : animated_(animated) {}

    [[nodiscard]] SignalValues at(double time) const override {
        const Vec3d value = animated_.at(time);
        return {value.x, value.y, value.z};
    }
    [[nodiscard]] double next_break(double time) const override { return animated_.next_break(time); }
    [[nodiscard]] Sweep sweep(TimeSpan span) const override {
        return {length(animated_.range(span).size()), infinity, animated_.phase(span)};
    }
    [[nodiscard]] SignalValues allowed_errors(const SignalValues& magnitudes) const override {
        const double allowed = FittedPath::tolerance * max(magnitudes[0], max(magnitudes[1], magnitudes[2]));
        return {allowed, allowed, allowed};
    }

private:
    const AnimatedValue& animated_;
};

void write_clamped(const Vec3d& value, int count, NumberRange range, void* row, std::size_t offset) {
    for (int i = 0; i < count; ++i) {
        const auto number = static_cast<float>(std::clamp(value[i], range.low, range.high));
        std::memcpy(static_cast<std::byte*>(row) + offset + i * sizeof number, &number, sizeof number);
    }
}

}  // namespace

void PropertyPaths::add(const AnimatedValue& animated, std::size_t offset, int count, NumberRange range,
                        TimeSpan shutter, void* middle, void* least, void* most) {
    const Vec3d value = animated.at(shutter.at(0.5));
    const Box3d bounds = shutter.duration() > 0 ? animated.range(shutter) : Box3d{value, value};
    write_clamped(value, count, range, middle, offset);
    write_clamped(bounds.low, count, range, least, offset);
    write_clamped(bounds.high, count, range, most, offset);
    if (bounds.low == bounds.high) return;
    auto signal = std::make_unique<AnimatedValueSignal>(animated);
    FittedPath path(*signal, shutter);
    entries_.push_back({std::move(path), std::move(signal), offset, count, range});
}

void PropertyPaths::write(float time, void* row) const {
    for (const Entry& entry : entries_) {
        const Float8 values = entry.path.at(time)[0];
        write_clamped({values[0], values[1], values[2]}, entry.count, entry.range, row, entry.offset);
    }
}

}  // namespace smear
