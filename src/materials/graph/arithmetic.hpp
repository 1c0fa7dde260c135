#pragma once

// The elementary operations of a shader graph, for the evaluator and for folding constants. As in Blender, what has no
// real value is 0.

#include "materials/graph/program.hpp"
#include "math/exponential.hpp"
#include "math/trigonometry.hpp"

namespace smear {

SMEAR_INLINE Float8 signed_exponential(Float8 a) {
    const Float8 small = decay(abs(a));
    return select(a > 0.0F, 1.0F / small, small);
}

SMEAR_INLINE Float8 logarithm_or_zero(Float8 a) {
    return select(a > 0.0F, logarithm(max(a, std::numeric_limits<float>::min())), 0.0F);
}

/// Calls `use(function)` with the operation's function of three `Float8`s.
template <class Use>
SMEAR_INLINE void with_arithmetic(Op op, const Use& use) {
#define SMEAR_OP(name, expression)                                                    \
    case Op::name:                                                                    \
        return use([](Float8 a, [[maybe_unused]] Float8 b, [[maybe_unused]] Float8 c) \
                       __attribute__((always_inline)) { return expression; })
    switch (op) {
        SMEAR_OP(add, a + b);
        SMEAR_OP(subtract, a - b);
        SMEAR_OP(multiply, a * b);
        SMEAR_OP(divide, select(equal(b, 0.0F), 0.0F, a / b));
        SMEAR_OP(multiply_add, mul_add(a, b, c));
        SMEAR_OP(minimum, min(a, b));
        SMEAR_OP(maximum, max(a, b));
        SMEAR_OP(less, select(a < b, Float8(1.0F), 0.0F));
        SMEAR_OP(equal, select(equal(a, b), Float8(1.0F), 0.0F));
        // At either end it does not depend on the other operand at all, which may then have been skipped.
        SMEAR_OP(mix, select(equal(c, 0.0F), a, select(equal(c, 1.0F), b, mul_add(b - a, c, a))));
        SMEAR_OP(floor, floor(a));
        SMEAR_OP(absolute, abs(a));
        SMEAR_OP(square_root, safe_sqrt(a));
        SMEAR_OP(exponential, signed_exponential(a));
        SMEAR_OP(logarithm, logarithm_or_zero(a));
        SMEAR_OP(sine, sine_cosine_of_turns(a * (1 / (2 * pi_f))).sine);
        SMEAR_OP(cosine, sine_cosine_of_turns(a * (1 / (2 * pi_f))).cosine);
        SMEAR_OP(arc_tangent, arc_tangent(a, b));
        default: return;
    }
#undef SMEAR_OP
}

}  // namespace smear
