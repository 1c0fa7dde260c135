#include "scene/passes.hpp"

#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {

std::vector<std::string_view> Pass::channel_names() const {
    return channels.empty() ? std::vector<std::string_view>{} : split(channels, " ");
}

const Pass* pass_of_channel(std::string_view channel) {
    const auto* found = std::ranges::find_if(pass_table, [&](const Pass& pass) {
        return pass.prefix.empty() ? std::ranges::count(pass.channel_names(), channel) > 0
                                   : channel.starts_with(pass.prefix);
    });
    return found != pass_table.end() ? found : nullptr;
}

std::string_view layer_of_channel(std::string_view channel) {
    const Pass* pass = pass_of_channel(channel);
    return channel.substr(0, channel.find('.', pass != nullptr ? pass->prefix.size() : 0));
}

void check_layer_name(std::string_view name) {
    constexpr std::size_t longest = 200;
    if (name.empty() || name.size() > longest ||
        std::ranges::any_of(name, [](unsigned char byte) { return byte < ' ' || byte == '.'; }))
        throw InputError(
            "becomes part of a channel's name, so it needs 1 to 200 bytes, with no dot or control character");
}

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
