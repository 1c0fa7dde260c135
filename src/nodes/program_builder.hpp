#pragma once

#include <map>
#include <unordered_map>

#include "nodes/value.hpp"

namespace smear {

/// Records the instructions of a graph in single-assignment form, each only once, and makes programs of them.
class ProgramBuilder {
public:
    /// With more than this, `record` throws an `InputError`.
    static constexpr std::size_t most_steps = 30'000;

    /// An instruction or a source, before it has registers.
    struct Step {
        Op op = Op::add;
        OpModes modes;
        std::array<Value, most_operands> operands{};
        std::optional<GraphSource> source;
        /// Its first result at the point itself, if it is at a shifted one.
        std::optional<Value> unshifted;
    };

    using Results = std::array<Value, most_results>;

    ProgramBuilder() = default;
    /// Values point to their builder.
    ProgramBuilder(const ProgramBuilder&) = delete;
    ProgramBuilder& operator=(const ProgramBuilder&) = delete;

    Results record(Op op, std::array<Value, most_operands> operands, OpModes modes = {});
    Results source(SourceKind kind, std::uint32_t index = 0, Shift shift = {});
    /// A constant unless it has a motion.
    Triple animated(const AnimatedValue& value);

    // These return the `index` by which instructions and sources name what is added.
    std::uint32_t add_name(std::string_view name);
    std::uint32_t add_image(const GraphImage& image);
    std::uint32_t add_table(const LookupTable& table);

    /// A program with only the steps that lead to `outputs`.
    [[nodiscard]] Program compile(std::span<const Value> outputs) const;

private:
    using Key = std::array<std::uint64_t, most_operands + 1>;
    struct KeyHash {
        std::size_t operator()(const Key& key) const;
    };
    class Compiler;

    Results add_step(const Key& key, const Step& step);
    [[nodiscard]] Value unshifted(const Value& value) const;

    std::vector<Step> steps_;
    std::unordered_map<Key, std::uint32_t, KeyHash> known_;
    std::vector<AnimatedValue> keyed_;
    std::map<const Motion*, std::uint32_t> keyed_numbers_;
    std::vector<std::string> names_;
    std::vector<GraphImage> images_;
    std::vector<LookupTable> tables_;
};

inline Triple triple_of(const ProgramBuilder::Results& results, std::size_t first = 0) {
    return {results[first], results[first + 1], results[first + 2]};
}

}  // namespace smear
