// From the steps that a `ProgramBuilder` has recorded to a `Program`: it drops dead steps, finds the branches that can
// be skipped, and allocates registers.

#include <fmt/core.h>

#include "base/fingerprint.hpp"
#include "nodes/program_builder.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// A tree of conditions under which a value matters. Each holds only where its parent does, and the root always holds.
class Conditions {
public:
    struct Condition {
        std::uint32_t parent = 0;
        std::uint32_t depth = 0;
        /// It holds unless `share` has `idle_value`.
        Value share;
        std::uint8_t idle_value = 0;
    };

    const Condition& operator[](std::uint32_t number) const { return all_[number]; }

    std::uint32_t within(std::uint32_t parent, Value share, std::uint8_t idle_value) {
        const auto [entry, is_new] = known_.try_emplace({parent, share.identity(), idle_value}, all_.size());
        if (is_new) all_.push_back({parent, all_[parent].depth + 1, share, idle_value});
        return entry->second;
    }

    /// Their lowest common ancestor.
    [[nodiscard]] std::uint32_t either(std::uint32_t a, std::uint32_t b) const {
        if (a == 0 || b == 0) return 0;
        while (a != b) {
            std::uint32_t& deeper = all_[a].depth > all_[b].depth ? a : b;
            deeper = all_[deeper].parent;
        }
        return a;
    }

private:
    std::vector<Condition> all_{1};
    std::map<std::tuple<std::uint32_t, std::uint64_t, std::uint8_t>, std::uint32_t> known_;
};

}  // namespace

class ProgramBuilder::Compiler {
public:
    Compiler(const ProgramBuilder& builder, std::span<const Value> outputs)
        : builder_(builder), steps_(builder.steps_), outputs_(outputs), uses_(steps_.size()) {}

    Program run() && {
        find_uses();
        std::vector<std::uint32_t> sources;
        for (std::uint32_t step = 0; step < steps_.size(); ++step) {
            if (uses_[step].condition != unused && steps_[step].source) sources.push_back(step);
        }
        std::ranges::sort(sources, {}, [&](std::uint32_t step) {
            const GraphSource source = steps_[step].source.value_or(GraphSource{});
            return std::tuple(source.kind, source.index, source.shift);
        });
        for (const std::uint32_t step : sources) add_source(step, steps_[step].source.value_or(GraphSource{}));
        for (std::uint32_t step = 0; step < steps_.size(); ++step) {
            if (uses_[step].condition != unused && !steps_[step].source) add_instruction(step);
        }
        for (const Value& output : outputs_) note(program_.outputs.emplace_back(slot_of(output)));
        program_.digest = digest_.value();
        return std::move(program_);
    }

private:
    static constexpr std::uint32_t unused = ~0U;

    struct Uses {
        std::uint32_t condition = unused;
        /// For each result, the last step that reads it, or 0 if none does, and its register.
        std::array<std::uint32_t, most_results> last{};
        std::array<Slot, most_results> slots{};
    };

    void use(const Value& value, std::uint32_t step, std::uint32_t condition) {
        if (value.is_constant()) return;
        Uses& uses = uses_[value.step];
        uses.condition = uses.condition == unused ? condition : conditions_.either(uses.condition, condition);
        uses.last[value.result] = max(uses.last[value.result], step);
    }

    void find_uses() {
        for (const Value& output : outputs_) use(output, unused, 0);
        for (auto step = static_cast<std::uint32_t>(steps_.size()); step-- > 0;) {
            const std::uint32_t condition = uses_[step].condition;
            if (condition == unused) continue;
            const auto& operands = steps_[step].operands;
            const bool branches = steps_[step].op == Op::mix && !operands[2].is_constant();
            for (std::size_t i = 0; i < operands.size(); ++i)
                use(operands[i], step,
                    branches && i < 2 ? conditions_.within(condition, operands[2], i == 0) : condition);
        }
    }

    Slot slot_of(const Value& value) {
        if (!value.is_constant()) return uses_[value.step].slots[value.result];
        const auto [entry, is_new] = constants_.try_emplace(value.identity(), program_.constants.size());
        if (is_new) {
            check_slots(program_.constants.size());
            program_.constants.emplace_back().lanes.fill(value.constant);
            note(value.identity());
        }
        return static_cast<Slot>(constant_slot + entry->second);
    }

    static void check_slots(std::size_t count) {
        constexpr std::size_t most_slots = 16'000;
        if (count == most_slots)
            throw InputError(fmt::format("the graph needs more than the limit of {} numbers at once", most_slots));
    }

    template <std::size_t count>
    void allocate(std::uint32_t step, std::array<Slot, count>& results) {
        for (std::size_t i = 0; i < count; ++i) {
            if (uses_[step].last[i] == 0) {
                results[i] = no_slot;
            } else if (free_.empty()) {
                check_slots(program_.register_count);
                results[i] = static_cast<Slot>(program_.register_count++);
            } else {
                results[i] = free_.back();
                free_.pop_back();
            }
            note(uses_[step].slots[i] = results[i]);
        }
    }

    /// Copies one of the builder's items to the program, and returns its index there.
    template <class Item>
    std::uint32_t carried(const std::vector<Item>& all, std::uint32_t index, std::vector<Item>& own) {
        const auto [entry, is_new] = carried_.try_emplace(&all[index], own.size());
        if (is_new) own.push_back(all[index]);
        return entry->second;
    }

    void add_source(std::uint32_t step, GraphSource source) {
        if (source.kind == SourceKind::keyed) source.index = carried(builder_.keyed_, source.index, program_.keyed);
        if (source.kind == SourceKind::attribute || source.kind == SourceKind::object_attribute) {
            digest_.add(builder_.names_[source.index]);
            source.index = carried(builder_.names_, source.index, program_.names);
        }
        allocate(step, source.results);
        note(source.kind, source.index, source.shift.axis, Value(source.shift.footprints).identity());
        program_.source_kinds |=
            source_bits(source.kind) | (source.shift.axis != 0 ? source_bits(SourceKind::edge) : 0);
        program_.varies |=
            source.kind == SourceKind::keyed || (source.kind == SourceKind::sample && source.results[3] != no_slot);
        program_.sources.push_back(source);
    }

    void carry_data(Instruction& instruction) {
        std::uint32_t& index = instruction.modes.index;
        if (instruction.op == Op::table) {
            const LookupTable& table = builder_.tables_[index];
            digest_.add({reinterpret_cast<const char*>(table.data()), table.size() * sizeof table[0]});
            index = carried(builder_.tables_, index, program_.tables);
        } else if (instruction.op == Op::image) {
            const GraphImage& image = builder_.images_[index];
            note(image.filter, image.texture.wrap.x, image.texture.wrap.y, image.texture.nearest);
            program_.varies |= image.sequence != nullptr;
            index = carried(builder_.images_, index, program_.images);
        }
    }

    void add_instruction(std::uint32_t step) {
        const Step& own = steps_[step];
        Instruction instruction{.op = own.op, .modes = own.modes};
        carry_data(instruction);
        note(own.op, own.modes.dimensions, own.modes.kind, own.modes.metric, instruction.modes.index);
        // A share's register lasts until its mix, which comes after all that it guards.
        for (std::uint32_t number = uses_[step].condition; number != 0 && !is_arithmetic(own.op);
             number = conditions_[number].parent) {
            const Value& share = conditions_[number].share;
            if (share.step >= step && !steps_[share.step].source) continue;
            instruction.guard = slot_of(share);
            instruction.idle_value = conditions_[number].idle_value;
            break;
        }
        for (std::size_t i = 0; i < most_operands; ++i) note(instruction.operands[i] = slot_of(own.operands[i]));
        allocate(step, instruction.results);
        for (const Value& operand : own.operands) {
            if (operand.is_constant() || uses_[operand.step].last[operand.result] != step) continue;
            uses_[operand.step].last[operand.result] = 0;
            free_.push_back(slot_of(operand));
        }
        program_.instructions.push_back(instruction);
    }

    template <class... Numbers>
    void note(Numbers... numbers) {
        (digest_.add_word(static_cast<std::uint64_t>(numbers)), ...);
    }

    const ProgramBuilder& builder_;
    const std::vector<Step>& steps_;
    std::span<const Value> outputs_;
    std::vector<Uses> uses_;
    Conditions conditions_;
    std::vector<Slot> free_;
    std::unordered_map<std::uint64_t, std::size_t> constants_;
    std::unordered_map<const void*, std::uint32_t> carried_;
    Fingerprint digest_;
    Program program_;
};

Program ProgramBuilder::compile(std::span<const Value> outputs) const { return Compiler(*this, outputs).run(); }

}  // namespace smear
