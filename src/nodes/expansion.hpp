#pragma once

#include <functional>

#include "nodes/node.hpp"
#include "nodes/shading_point.hpp"
#include "nodes/sky.hpp"

namespace smear {

/// Turns the nodes of one material, light, medium or environment into instructions, as far as their outputs are asked
/// for. Each output is expanded once for each place that bump mapping shifts the point to.
class Expansion {
public:
    explicit Expansion(GraphDomain domain, SkyCache& sky_cache) : skies(sky_cache), domain_(domain) {}

    [[nodiscard]] Socket read(const NodeInput& input, Shift shift = {});
    [[nodiscard]] Value number(const NodeInput& input, Shift shift = {});
    [[nodiscard]] ShadingPoint point(Shift shift = {}) { return {builder, domain_, shift, bumped_, is_undisplaced_}; }
    /// Reads a vector where the point is before any deformation or displacement.
    [[nodiscard]] Triple read_undisplaced(const NodeInput& input, Shift shift = {});

    /// Reads a colour that the picture is in proportion to, so that images in it may be read from their mip-maps.
    [[nodiscard]] Triple read_linear(const NodeInput& input);
    /// Whether the result is in proportion to the node that is being expanded.
    [[nodiscard]] bool is_linear() const { return is_linear_; }

    /// The shading normal of a surface that is raised along `normal` by `height(shift)`.
    [[nodiscard]] Triple bump(const std::function<Value(Shift)>& height, const Triple& normal, float filter_width);
    /// From now on, the shading normal is that of the surface after a displacement or, without one, its own. Returns
    /// it. `has_moved` says that the vertices of meshes have that displacement already.
    Triple displace(const NodeInput* displacement, bool has_moved);

    /// Whether the sun of the first sky that has one is left out, shown, or shown to the camera alone.
    enum class SunDisc { none, all, for_camera };
    void set_sun_disc(SunDisc disc);
    [[nodiscard]] SunDisc sun_disc() const { return sun_disc_; }

    ProgramBuilder builder;
    SkyCache& skies;
    /// That sun, once it has been met: its node, the direction to it, and its diameter in radians.
    struct Sun {
        const ShaderNode* node;
        Vec3f direction;
        float size;
    };
    std::optional<Sun> sun;

private:
    Socket expand(const NodeInput& input, Shift shift, bool is_linear);

    GraphDomain domain_;
    bool is_linear_ = false;
    std::optional<Triple> bumped_;
    bool is_undisplaced_ = false;
    SunDisc sun_disc_ = SunDisc::all;
    std::map<std::tuple<const ShaderNode*, std::size_t, Shift, bool>, Socket> known_;
};

/// The inputs and settings of a node, while one of its outputs is expanded. Inputs are expanded when they are read.
class NodeCall {
public:
    NodeCall(Expansion& expansion, const ShaderNode& own, std::size_t own_output, Shift shift)
        : graph(expansion), node(own), output(own_output), point(expansion.point(shift)), shift_(shift) {}

    [[nodiscard]] const NodeSetting& setting(std::string_view key) const;
    [[nodiscard]] Socket socket(std::string_view key) const { return graph.read(setting(key).input, shift_); }
    [[nodiscard]] Value number(const NodeInput& input) const { return graph.number(input, shift_); }
    [[nodiscard]] Triple triple(const NodeInput& input) const { return graph.read(input, shift_).value; }
    [[nodiscard]] Value number(std::string_view key) const { return number(setting(key).input); }
    [[nodiscard]] Triple triple(std::string_view key) const { return socket(key).value; }
    /// For an input that the node's output is in proportion to.
    [[nodiscard]] Triple linear_triple(std::string_view key) const {
        return graph.is_linear() ? graph.read_linear(setting(key).input) : triple(key);
    }
    [[nodiscard]] Triple vector_or(std::string_view key, Triple (ShadingPoint::*implicit)() const) const {
        return setting(key).is_given ? triple(key) : (point.*implicit)();
    }
    [[nodiscard]] Triple coordinates() const { return vector_or("vector", &ShadingPoint::generated); }
    [[nodiscard]] Triple normal() const { return vector_or("normal", &ShadingPoint::normal); }

    [[nodiscard]] float constant(std::string_view key) const {
        return static_cast<float>(setting(key).input.value.fixed.x);
    }
    /// Also the index of a choice.
    [[nodiscard]] int whole(std::string_view key) const { return static_cast<int>(constant(key)); }
    [[nodiscard]] bool flag(std::string_view key) const { return whole(key) != 0; }
    [[nodiscard]] bool is(std::string_view key, std::string_view word) const;
    [[nodiscard]] bool wants(std::string_view name) const { return node.kind->outputs[output] == name; }

    Expansion& graph;
    const ShaderNode& node;
    const std::size_t output;
    const ShadingPoint point;

private:
    [[nodiscard]] std::size_t index_of(std::string_view key) const;

    Shift shift_;
};

}  // namespace smear
