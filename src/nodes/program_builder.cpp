#include "nodes/program_builder.hpp"

#include <fmt/core.h>

#include "base/fingerprint.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// Returns the index of the first item that `is_same`, after appending `item` if there is none.
template <class Item, class IsSame>
std::uint32_t index_of_added(std::vector<Item>& items, const Item& item, const IsSame& is_same) {
    const auto index = static_cast<std::size_t>(std::ranges::find_if(items, is_same) - items.begin());
    if (index == items.size()) items.push_back(item);
    return static_cast<std::uint32_t>(index);
}

}  // namespace

std::size_t ProgramBuilder::KeyHash::operator()(const Key& key) const {
    Fingerprint digest;
    for (const std::uint64_t word : key) digest.add_word(word);
    return digest.value();
}

ProgramBuilder::Results ProgramBuilder::add_step(const Key& key, const Step& step) {
    const auto [entry, is_new] = known_.try_emplace(key, steps_.size());
    if (is_new) {
        if (steps_.size() == most_steps)
            throw InputError(fmt::format("the graph comes to more than the limit of {} instructions", most_steps));
        steps_.push_back(step);
    }
    Results results;
    for (std::uint32_t i = 0; i < results.size(); ++i) results[i] = {*this, entry->second, i};
    return results;
}

Value ProgramBuilder::unshifted(const Value& value) const {
    if (value.is_constant()) return value;
    const std::optional<Value>& first = steps_[value.step].unshifted;
    return !first ? value : value.result == 0 ? *first : Value(*first->builder, first->step, value.result);
}

ProgramBuilder::Results ProgramBuilder::record(Op op, std::array<Value, most_operands> operands, OpModes modes) {
    std::array<Value, most_operands> at_point;
    std::ranges::transform(operands, at_point.begin(), [this](const Value& own) { return unshifted(own); });
    std::optional<Value> twin;
    if (at_point != operands) {
        const auto& [x, y, z] = std::tie(at_point[0], at_point[1], at_point[2]);
        twin = is_arithmetic(op) ? arithmetic(op, x, y, z) : record(op, at_point, modes)[0];
        // A shifted point is mostly in the same cell, whose hashes can then serve again.
        if (op == Op::perlin && modes.dimensions == 3) {
            operands = {operands[0], operands[1], operands[2], x, y, z, Value(*this, twin->step, 1)};
            modes.kind = 1;
        }
    }
    Key key{std::uint64_t{modes.index} << 32 | std::uint64_t{modes.metric} << 24 | std::uint64_t{modes.kind} << 16 |
            std::uint64_t{modes.dimensions} << 8 | static_cast<std::uint64_t>(op)};
    std::ranges::transform(operands, key.begin() + 1, &Value::identity);
    return add_step(key, {op, modes, operands, std::nullopt, twin});
}

ProgramBuilder::Results ProgramBuilder::source(SourceKind kind, std::uint32_t index, Shift shift) {
    return add_step({~std::uint64_t{0}, static_cast<std::uint64_t>(kind), index, shift.axis,
                     std::bit_cast<std::uint32_t>(shift.footprints)},
                    {.source = GraphSource{kind, index, shift},
                     .unshifted = shift.axis != 0 ? std::optional(source(kind, index)[0]) : std::nullopt});
}

Triple ProgramBuilder::animated(const AnimatedValue& value) {
    if (!value.motion) return constant_triple(value.fixed);
    const auto [entry, is_new] = keyed_numbers_.try_emplace(value.motion.get(), keyed_.size());
    if (is_new) keyed_.push_back(value);
    return triple_of(source(SourceKind::keyed, entry->second));
}

std::uint32_t ProgramBuilder::add_name(std::string_view name) {
    return index_of_added(names_, std::string(name), [&](const std::string& other) { return other == name; });
}

std::uint32_t ProgramBuilder::add_image(const GraphImage& image) {
    const auto parts = [](const GraphImage& of) {
        return std::tie(of.texture.bitmap, of.texture.wrap, of.texture.nearest, of.filter, of.sequence);
    };
    return index_of_added(images_, image, [&](const GraphImage& other) { return parts(other) == parts(image); });
}

std::uint32_t ProgramBuilder::add_table(const LookupTable& table) {
    return index_of_added(tables_, table, [&](const LookupTable& other) { return other == table; });
}

}  // namespace smear
