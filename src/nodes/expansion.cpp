#include "nodes/expansion.hpp"

#include <stdexcept>
#include <utility>

namespace smear {

Socket Expansion::read(const NodeInput& input, Shift shift) { return expand(input, shift, false); }

Triple Expansion::read_linear(const NodeInput& input) {
    return expand(input, {}, domain_ == GraphDomain::surface).value;
}

Socket Expansion::expand(const NodeInput& input, Shift shift, bool is_linear) {
    if (input.node == nullptr) {
        const Triple value = builder.animated(input.value);
        return input.type == SocketType::number ? Socket(value.x) : Socket(value, input.type);
    }
    is_linear = is_linear && (input.node->kind->name == "image" || input.node->kind->name == "mix");
    const std::tuple key{input.node, input.output, shift, is_linear};
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    const bool was_linear = std::exchange(is_linear_, is_linear);
    const Socket socket = input.node->kind->expand({*this, *input.node, input.output, shift});
    is_linear_ = was_linear;
    return known_.emplace(key, socket).first->second;
}

Value Expansion::number(const NodeInput& input, Shift shift) {
    const Socket socket = read(input, shift);
    return socket.type == SocketType::color ? luminance_of(socket.value) : average_of(socket.value);
}

// The surface gradient of Mikkelsen (2010, "Bump Mapping Unparametrized Surfaces on the GPU"), by forward differences.
Triple Expansion::bump(const std::function<Value(Shift)>& height, const Triple& normal, float filter_width) {
    if (domain_ != GraphDomain::surface) return normal;
    const Shift across{1, filter_width}, up{2, filter_width};
    const Value centre = height({}), rise_across = height(across) - centre, rise_up = height(up) - centre;
    if (rise_across.is(0) && rise_up.is(0)) return normal;
    // The steps are scaled to unit length, since their products may underflow.
    const Value per_step = 1 / (point().read(SourceKind::sample)[0] * filter_width);
    const Triple x = point(across).shifted(SourceKind::step) * per_step,
                 y = point(up).shifted(SourceKind::step) * per_step;
    const Triple gradient = (cross(y, normal) * rise_across + cross(normal, x) * rise_up) * per_step;
    const Value area = dot(x, cross(y, normal));
    return select(equal(area, 0), normal, normalize(normal * abs(area) - gradient * sign_of(area)));
}

Triple Expansion::read_undisplaced(const NodeInput& input, Shift shift) {
    is_undisplaced_ = true;
    const Triple value = read(input, shift).value;
    is_undisplaced_ = false;
    return value;
}

Triple Expansion::displace(const NodeInput* displacement, bool has_moved) {
    if (bumped_ || has_moved) known_.clear();
    bumped_.reset();
    const Triple normal = point().normal();
    if (displacement == nullptr) return normal;
    constexpr float filter_width = 0.1F;
    const auto height = [&](Shift shift) {
        if (has_moved) return dot(read_undisplaced(*displacement, shift), normal);
        // Nodes raise the surface along the normal that faces the viewer, but a hill is a hollow from behind.
        return dot(read(*displacement, shift).value, normal) * point().side();
    };
    const Triple bumped = bump(height, normal, filter_width);
    known_.clear();
    return bumped_.emplace(bumped);
}

void Expansion::set_sun_disc(SunDisc disc) {
    sun_disc_ = disc;
    known_.clear();
}

std::size_t NodeCall::index_of(std::string_view key) const {
    const auto found = std::ranges::find(node.kind->keys, key, &NodeKey::name);
    if (found == node.kind->keys.end()) throw std::logic_error("a node reads the unknown key " + std::string(key));
    return static_cast<std::size_t>(found - node.kind->keys.begin());
}

const NodeSetting& NodeCall::setting(std::string_view key) const { return node.settings[index_of(key)]; }

bool NodeCall::is(std::string_view key, std::string_view word) const {
    return node.kind->keys[index_of(key)].words[whole(key)] == word;
}

}  // namespace smear
