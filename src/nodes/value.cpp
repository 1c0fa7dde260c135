#include "nodes/value.hpp"

#include "materials/graph/arithmetic.hpp"
#include "nodes/program_builder.hpp"

namespace smear {
namespace {

/// What the operation comes to, if that takes no instruction or a simpler one.
std::optional<Value> simplified(Op op, Value a, Value b, Value c) {
    switch (op) {
        case Op::add: return a.is(0) ? std::optional(b) : std::nullopt;
        case Op::subtract: return b.is(0) ? std::optional(a) : a == b ? std::optional<Value>(0) : std::nullopt;
        case Op::multiply: return a.is(0) ? std::optional(a) : a.is(1) ? std::optional(b) : std::nullopt;
        case Op::divide:
            return a.is(0) || b.is(0) ? std::optional<Value>(0) : b.is(1) ? std::optional(a) : std::nullopt;
        case Op::multiply_add:
            return a.is(0) || a.is(1) || b.is_constant() || c.is(0) ? std::optional(a * b + c) : std::nullopt;
        case Op::minimum:
        case Op::maximum: return a == b ? std::optional(a) : std::nullopt;
        case Op::mix: return c.is(0) || a == b ? std::optional(a) : c.is(1) ? std::optional(b) : std::nullopt;
        default: return std::nullopt;
    }
}

}  // namespace

Value arithmetic(Op op, Value a, Value b, Value c) {
    ProgramBuilder* builder = !a.is_constant() ? a.builder : !b.is_constant() ? b.builder : c.builder;
    if (builder == nullptr) {
        float result = 0;
        with_arithmetic(op, [&](const auto& function) { result = function(a.constant, b.constant, c.constant)[0]; });
        return result;
    }
    // This puts a constant first, and makes a + b the same instruction as b + a.
    if ((op == Op::add || op == Op::multiply || op == Op::multiply_add) && b.identity() < a.identity()) std::swap(a, b);
    if (const std::optional<Value> simpler = simplified(op, a, b, c)) return *simpler;
    return builder->record(op, {a, b, c})[0];
}

}  // namespace smear
