#include "scene/passes.hpp"

#include "base/text.hpp"

namespace smear {

std::vector<std::string_view> Pass::channel_names() const { return split(channels, " "); }

bool is_optional_guide(std::string_view channel) {
    const std::vector<std::string_view> names = pass_table[guides_row].channel_names();
    return std::find(std::ranges::find(names, "guide.glow.R"), names.end(), channel) != names.end();
}

std::vector<std::string_view> pass_names() {
    std::vector<std::string_view> names;
    names.reserve(pass_table.size());
    for (const Pass& pass : pass_table) names.push_back(pass.name);
    return names;
}

Passes Passes::all() {
    Passes passes;
    for (std::size_t row = 0; row < pass_table.size(); ++row) passes.add(row);
    return passes;
}

bool Passes::need(PassSource source) const {
    for (std::size_t row = 0; row < pass_table.size(); ++row) {
        if (has(row) && pass_table[row].source == source) return true;
    }
    return false;
}

}  // namespace smear
