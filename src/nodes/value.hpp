#pragma once

// The numbers that nodes compute with. Arithmetic on them computes nothing but constants: it records instructions.

#include "materials/graph/program.hpp"

namespace smear {

class ProgramBuilder;

/// A constant, or a result of an instruction or a source.
struct Value {
    /// Null for a constant.
    ProgramBuilder* builder = nullptr;
    std::uint32_t step = 0;
    std::uint32_t result = 0;
    float constant = 0;

    Value() = default;
    Value(float number) : constant(number) {}
    Value(double number) : constant(static_cast<float>(number)) {}
    Value(int number) : constant(static_cast<float>(number)) {}
    Value(ProgramBuilder& owner, std::uint32_t own_step, std::uint32_t own_result)
        : builder(&owner), step(own_step), result(own_result) {}

    [[nodiscard]] bool is_constant() const { return builder == nullptr; }
    [[nodiscard]] bool is(float number) const { return is_constant() && constant == number; }
    /// Values that agree in this are equal at every point.
    [[nodiscard]] std::uint64_t identity() const {
        return is_constant() ? std::bit_cast<std::uint32_t>(constant) : (std::uint64_t{step} + 1) << 32 | result;
    }
    friend bool operator==(const Value& a, const Value& b) { return a.identity() == b.identity(); }
};

/// A vector or a colour.
using Triple = Vec3<Value>;

/// Folds constants, drops what changes nothing, and shares an instruction that is there already.
Value arithmetic(Op op, Value a, Value b = {}, Value c = {});

inline Value operator+(Value a, Value b) { return arithmetic(Op::add, a, b); }
inline Value operator-(Value a, Value b) { return arithmetic(Op::subtract, a, b); }
inline Value operator-(Value a) { return arithmetic(Op::subtract, 0, a); }
inline Value operator*(Value a, Value b) { return arithmetic(Op::multiply, a, b); }
/// A division by 0 gives 0.
inline Value operator/(Value a, Value b) { return arithmetic(Op::divide, a, b); }
inline Value mul_add(Value a, Value b, Value c) { return arithmetic(Op::multiply_add, a, b, c); }
inline Value min(Value a, Value b) { return arithmetic(Op::minimum, a, b); }
inline Value max(Value a, Value b) { return arithmetic(Op::maximum, a, b); }
inline Value floor(Value a) { return arithmetic(Op::floor, a); }
inline Value abs(Value a) { return arithmetic(Op::absolute, a); }
inline Value sqrt(Value a) { return arithmetic(Op::square_root, a); }
inline Value exponential(Value a) { return arithmetic(Op::exponential, a); }
inline Value logarithm(Value a) { return arithmetic(Op::logarithm, a); }
inline Value sine(Value a) { return arithmetic(Op::sine, a); }
inline Value cosine(Value a) { return arithmetic(Op::cosine, a); }
inline Value arc_tangent(Value y, Value x) { return arithmetic(Op::arc_tangent, y, x); }

// Conditions are 0 or 1.
inline Value operator<(Value a, Value b) { return arithmetic(Op::less, a, b); }
inline Value operator>(Value a, Value b) { return b < a; }
inline Value equal(Value a, Value b) { return arithmetic(Op::equal, a, b); }

/// A costly operand is skipped where `share` leaves it out, provided that `share` was recorded before it.
inline Value mix(Value a, Value b, Value share) { return arithmetic(Op::mix, a, b, share); }
inline Value select(Value condition, Value a, Value b) { return mix(b, a, condition); }

/// Applies a function to each component of some triples.
template <class Function, class... Triples>
Triple each(const Function& function, const Triples&... triples) {
    return {function(triples.x...), function(triples.y...), function(triples.z...)};
}

inline Triple mix(const Triple& a, const Triple& b, Value share) {
    return each([&](Value from, Value to) { return mix(from, to, share); }, a, b);
}
inline Triple select(Value condition, const Triple& a, const Triple& b) { return mix(b, a, condition); }

inline Triple constant_triple(const Vec3d& v) { return {v.x, v.y, v.z}; }
inline bool is_constant(const Triple& v) { return v.x.is_constant() && v.y.is_constant() && v.z.is_constant(); }

}  // namespace smear
