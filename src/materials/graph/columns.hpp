#pragma once

#include "materials/graph/program.hpp"
#include "math/native.hpp"

namespace smear {

/// The most points that a program runs on at once.
inline constexpr std::size_t column_length = 128;

/// A register or a constant, for reading.
struct Operand {
    const float* values;
    /// It is 0 for a constant, which has only one vector.
    std::size_t mask;

    SMEAR_INLINE Float8 eight(std::size_t first) const { return Float8::load(values + (first & mask)); }
    SMEAR_INLINE native::Floats wide(std::size_t first) const { return native::load(values + (first & mask)); }
};

/// The registers of a running program.
struct Registers {
    float* values;
    /// The length of each: a multiple of sixteen.
    std::size_t stride;
    const ConstantColumn* constants;

    SMEAR_INLINE float* operator[](Slot slot) const { return values + slot * stride; }
    SMEAR_INLINE Operand read(Slot slot) const {
        if (slot >= constant_slot) return {constants[slot - constant_slot].lanes.data(), 0};
        return {(*this)[slot], ~std::size_t{0}};
    }
};

/// One instruction, as it runs on `count` points.
class Columns {
public:
    Columns(const Instruction& instruction, const Registers& registers, std::size_t points)
        : modes(instruction.modes), count(points), instruction_(instruction), registers_(registers) {}

    SMEAR_INLINE Operand operator[](std::size_t operand) const {
        return registers_.read(instruction_.operands[operand]);
    }
    SMEAR_INLINE bool wants(std::size_t result) const { return instruction_.results[result] != no_slot; }
    SMEAR_INLINE void put(std::size_t result, std::size_t first, Float8 lanes) const {
        if (wants(result)) lanes.store(registers_[instruction_.results[result]] + first);
    }
    SMEAR_INLINE void put(std::size_t result, std::size_t first, native::Floats lanes) const {
        if (wants(result)) native::store(registers_[instruction_.results[result]] + first, lanes);
    }

    /// The lanes whose results matter.
    SMEAR_INLINE Mask8 needed(std::size_t first) const {
        if (instruction_.guard == no_slot) return ~Mask8{};
        return ~equal(Float8::load(registers_[instruction_.guard] + first), idle_value());
    }

    /// These call `visit(first)` for each vector of points in which any result matters. The results of the others stay
    /// as the registers happen to be.
    template <class Visit>
    SMEAR_INLINE void for_each_eight(const Visit& visit) const {
        for (std::size_t first = 0; first < count; first += lane_count) {
            if (any(needed(first))) visit(first);
        }
    }
    template <class Visit>
    SMEAR_INLINE void for_each_wide(const Visit& visit) const {
        for (std::size_t first = 0; first < count; first += native::width) {
            if (instruction_.guard == no_slot ||
                native::any(native::load(registers_[instruction_.guard] + first) != idle_value()))
                visit(first);
        }
    }

    const OpModes modes;
    /// A multiple of eight.
    const std::size_t count;

private:
    SMEAR_INLINE float idle_value() const { return static_cast<float>(instruction_.idle_value); }

    const Instruction& instruction_;
    const Registers registers_;
};

}  // namespace smear
