#include "image/image_file.hpp"
#include "support/stages.hpp"

namespace smear {
namespace {

class UsdShading : public StageTest {
protected:
    /// A card with the material "M", which has these members, under a white sky and a lamp.
    Image render_material(const std::string& members, double sky = 1) const {
        write_stage(usd_card + "rel material:binding = </M> }\ndef Material \"M\" " + members);
        const LoadedScene loaded = place("", surroundings(sky));
        EXPECT_EQ(loaded.warnings, Names{});
        return render_scene(loaded.whole);
    }

    static Image render_own(std::string_view material) {
        return render_text(fmt::format(R"({{{}, "materials": {{"m": {}}}, "graph": [{{"material": "m", {}}}]}})",
                                       surroundings(1), material, unit_card));
    }

    static std::string surroundings(double sky) {
        return fmt::format(
            R"({}}}, {}, "environment": {{"color": {}, "sun": {{"direction": [1, 1, 4], "irradiance": {}, "angle": 20}}}})",
            flat_camera, render_block(4, 256), 0.3 * sky, sky);
    }
};

TEST_F(UsdShading, GivesEachLightItsUnits) {
    const double disc = pi * square(std::sin(radians(5.0)));
    // In centimetres, 2 metres above a white card. Each has the irradiance that it gives there.
    const std::vector<std::pair<std::string, double>> cases{
        {"SphereLight \"L\" { float inputs:radius = 20; float inputs:exposure = 3", 8 * pi * 0.01},
        {"SphereLight \"L\" { float inputs:radius = 20; bool inputs:normalize = 1; float inputs:intensity = 160000", 1},
        {"DiskLight \"L\" { float inputs:radius = 100", pi / 5},
        {"RectLight \"L\" { float inputs:width = 10; float inputs:height = 20; float inputs:intensity = 200", 0.998},
        {"RectLight \"L\" { float inputs:width = 10; bool inputs:normalize = 1; float inputs:intensity = 40000", 1},
        {"CylinderLight \"L\" { float inputs:radius = 1; float inputs:length = 20; float inputs:intensity = 1000",
         0.998},
        {"DistantLight \"L\" { float inputs:angle = 10; float inputs:intensity = 30", 30 * disc},
        {"DistantLight \"L\" { float inputs:intensity = 2; bool inputs:normalize = 1; color3f inputs:color = (0.5, 1, "
         "1)",
         1},
        {"DomeLight \"L\" { float inputs:intensity = 0.25", pi / 4}};
    for (const auto& [light, irradiance] : cases) {
        write_stage(fmt::format(R"({} }}
            def {}
            double3 xformOp:translate = (0, 0, 200)
            uniform token[] xformOpOrder = ["xformOp:translate"] }})",
                                usd_card, light),
                    "metersPerUnit = 0.01");
        const std::string members =
            R"("camera": {"look_from": [0, 0, 0.005], "look_at": [0, 0, 0]}, "materials": {"white": {}}, )" +
            render_block(4, 256);
        EXPECT_NEAR(mean_of(render_scene(place(R"("material": "white")", members).whole)) * pi, irradiance,
                    0.02 * irradiance)
            << light;
    }
}

TEST_F(UsdShading, HasADomesCentreAlongZAndItsLeftAlongX) {
    Image map{8, 4};
    for (const char* name : {"R", "G", "B"}) {
        std::vector<float> columns(32);
        for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = static_cast<float>(i % 8);
        map.channels.push_back({name, columns});
    }
    write_image(folder / "sky.exr", map);
    // A tint takes the way through a graph.
    for (const char* more : {"", "color3f inputs:color = (1, 0.5, 0.5)"}) {
        write_stage(fmt::format(R"(def DomeLight "Sky" {{ asset inputs:texture:file = @sky.exr@
            float xformOp:rotateY = 90; uniform token[] xformOpOrder = ["xformOp:rotateY"]; {} }})",
                                more));
        for (const auto& [toward, column] : {std::pair{"[1, 0, 0]", 3.5}, {"[0, 0, -1]", 1.5}}) {
            const std::string camera =
                fmt::format(R"("camera": {{"look_from": [0, 0, 0], "look_at": {}, "vfov": 1}}, )", toward);
            EXPECT_NEAR(mean_of(render_scene(place("", camera + render_block(2, 4)).whole)), column, 0.01) << more;
        }
    }
}

TEST_F(UsdShading, MakesPrincipledOfEachSurfaceModel) {
    const Image expected =
        render_own(R"({"type": "principled", "albedo": [0.4, 0.2, 0.1], "roughness": 0.3, "metallic": 0.25,
        "ior": 1.8, "clearcoat": 0.5, "clearcoat_roughness": 0.2, "emission": [0.1, 0, 0]})");
    const std::vector<std::pair<std::string, std::string>> models{
        {"UsdPreviewSurface",
         R"(color3f inputs:diffuseColor = (0.4, 0.2, 0.1); float inputs:roughness = 0.3; float inputs:metallic = 0.25
            float inputs:ior = 1.8; float inputs:clearcoat = 0.5; float inputs:clearcoatRoughness = 0.2; color3f inputs:emissiveColor = (0.1, 0, 0))"},
        {"ND_standard_surface_surfaceshader", R"(color3f inputs:base_color = (0.8, 0.4, 0.2); float inputs:base = 0.5
            float inputs:specular_roughness = 0.3; float inputs:metalness = 0.25; float inputs:specular_IOR = 1.8; float inputs:coat = 0.5
            float inputs:coat_roughness = 0.2; float inputs:emission = 0.1; color3f inputs:emission_color = (1, 0, 0))"},
        {"ND_open_pbr_surface_surfaceshader",
         R"(color3f inputs:base_color = (0.4, 0.2, 0.1); float inputs:base_metalness = 0.25
            float inputs:specular_ior = 1.8; float inputs:coat_weight = 0.5; float inputs:coat_roughness = 0.2; float inputs:coat_ior = 1.5
            float inputs:emission_luminance = 0.1; color3f inputs:emission_color = (1, 0, 0))"}};
    for (const auto& [id, inputs] : models) {
        const Image image = render_material(fmt::format(R"({{ token outputs:{}surface.connect = </M/S.outputs:out>
            def Shader "S" {{ uniform token info:id = "{}"; token outputs:out; {} }} }})",
                                                        id[0] == 'N' ? "mtlx:" : "", id, inputs));
        for (const char* color : {"R", "B"})
            EXPECT_LT(misplaced_share(values_of(image, color), values_of(expected, color)), 0.005) << id;
    }
}

TEST_F(UsdShading, LetsLightThroughBothSidesOfAClearBall) {
    for (const char* inputs : {"0; float inputs:roughness = 0", "0.01"}) {
        write_stage(fmt::format(
            R"(def Sphere "Ball" (prepend apiSchemas = ["MaterialBindingAPI"]) {{ rel material:binding = </M> }}
            def Material "M" {{ token outputs:surface.connect = </M/S.outputs:out>
            def Shader "S" {{ uniform token info:id = "UsdPreviewSurface"; token outputs:out; float inputs:opacity = {} }} }})",
            inputs));
        // At a slant at which the inside of solid glass would reflect all light.
        const std::string members = R"("camera": {"look_from": [0.8, 0, 3], "look_at": [0.8, 0, 0], "vfov": 1},
            "environment": {"color": 1}, )" +
                                    render_block(4, 256);
        EXPECT_NEAR(mean_of(render_scene(place("", members).whole)), 1, 0.1) << inputs;
    }
}

TEST_F(UsdShading, UsesACameraThatIsNamedAsItsParentIs) {
    write_stage(R"(def Xform "Eye" { def Camera "Eye" { double3 xformOp:translate = (0, 0, 7)
        uniform token[] xformOpOrder = ["xformOp:translate"] } })");
    EXPECT_EQ(place("", R"("camera": {"use": "Eye"})").whole.rig->camera(0).look_from.z, 7);
}

TEST_F(UsdShading, ReadsTexturesThroughTheirTransformsAndPrimvars) {
    Image map{2, 1};
    for (const char* name : {"R", "G", "B"}) map.channels.push_back({name, {0.25F, 0.75F}});
    write_image(folder / "map.exr", map);
    const Image image = render_material(R"({ token outputs:surface.connect = </M/S.outputs:surface>
        string inputs:set = "st"
        def Shader "S" { uniform token info:id = "UsdPreviewSurface"; token outputs:surface
            color3f inputs:emissiveColor.connect = </M/T.outputs:rgb> }
        def Shader "T" { uniform token info:id = "UsdUVTexture"; float3 outputs:rgb; asset inputs:file = @map.exr@
            token inputs:wrapS = "clamp"; float4 inputs:scale = (2, 2, 2, 1); float4 inputs:bias = (1, 0, 0, 0)
            float2 inputs:st.connect = </M/X.outputs:result> }
        def Shader "X" { uniform token info:id = "UsdTransform2d"; float2 outputs:result; float inputs:rotation = 90
            float2 inputs:translation = (1, 0); float2 inputs:in.connect = </M/P.outputs:result> }
        def Shader "P" { uniform token info:id = "UsdPrimvarReader_float2"; float2 outputs:result
            string inputs:varname.connect = </M.inputs:set> } })",
                                        0);
    // The transform makes s of 1 - v, so the top of the card has the left texel.
    EXPECT_NEAR(pixel_of(image, 1, 0), 1.5, 0.01);
    EXPECT_NEAR(pixel_of(image, 1, 3), 2.5, 0.01);
}

TEST_F(UsdShading, ExpandsNodesThatAreGraphsOfOthers) {
    folder.write("m.mtlx", R"(<?xml version="1.0"?><materialx version="1.39">
        <nodedef name="ND_twice" node="twice"><input name="in" type="color3" value="0, 0, 0"/><output name="out" type="color3"/></nodedef>
        <nodegraph name="NG_twice" nodedef="ND_twice">
          <add name="sum" type="color3"><input name="in1" type="color3" interfacename="in"/><input name="in2" type="color3" interfacename="in"/></add>
          <output name="out" type="color3" nodename="sum"/></nodegraph>
        <checkerboard name="board" type="color3"><input name="uvtiling" type="vector2" value="2, 2"/>
          <input name="color1" type="color3" value="0.5, 0.5, 0.5" colorspace="srgb_texture"/></checkerboard>
        <twice name="a" type="color3"><input name="in" type="color3" nodename="board"/></twice>
        <twice name="b" type="color3"><input name="in" type="color3" nodename="a"/></twice>
        <surface_unlit name="s" type="surfaceshader"><input name="emission_color" type="color3" nodename="b"/></surface_unlit>
        <surfacematerial name="Board" type="material"><input name="surfaceshader" type="surfaceshader" nodename="s"/></surfacematerial>
        </materialx>)");
    const Image alone =
                    render_own(fmt::format(R"({{"type": "materialx", "file": "{}"}})", (folder / "m.mtlx").string())),
                overridden = render_material(
                    "(references = @m.mtlx@</MaterialX/Materials/Board>) { float inputs:emission = 3 }", 0);
    EXPECT_NEAR(pixel_of(alone, 0, 0), 4 * 0.21404, 1e-3);
    EXPECT_NEAR(pixel_of(alone, 3, 0), 0, 1e-3);
    EXPECT_NEAR(pixel_of(overridden, 3, 3), 12 * 0.21404, 1e-3);
}

TEST_F(UsdShading, GivesSubsetsTheirMaterialsAndOtherFacesTheirDisplayColours) {
    write_stage(R"(def Mesh "Pair" {
            token subdivisionScheme = "none"; token orientation = "leftHanded"
            point3f[] points = [(-1, -1, 0), (0, -1, 0), (1, -1, 0), (-1, 1, 0), (0, 1, 0), (1, 1, 0)]
            int[] faceVertexCounts = [2, 4, 4]
            int[] faceVertexIndices = [0, 1, 0, 3, 4, 1, 1, 4, 5, 2]
            color3f[] primvars:displayColor = [(0.2, 0, 0), (0.8, 0, 0)] (interpolation = "uniform")
            int[] primvars:displayColor:indices = [0, 1, 0]
            def GeomSubset "Right" (prepend apiSchemas = ["MaterialBindingAPI"]) {
                token familyName = "materialBind"; int[] indices = [2]; rel material:binding = </M> } }
        def Material "M" { token outputs:surface.connect = </M/S.outputs:surface>
            def Shader "S" { uniform token info:id = "UsdPreviewSurface"; token outputs:surface } })");
    const std::string members = flat_camera +
                                R"(}, "materials": {"sign": {"albedo": 0, "emission": 3, "one_sided": true}}, )" +
                                render_block(4, 4, R"("passes": ["albedo"])");
    const Image image = render_scene(place(R"("materials": {"M": "sign"})", members).whole);
    EXPECT_NEAR(pixel_of(image, 0, 1, "albedo.R"), 0.8, 1e-3);
    EXPECT_EQ(pixel_of(image, 3, 1), 3);
    EXPECT_TRUE(
        mentions(error_from([&] { place(R"("materials": {"N": "sign"})", members); }), R"(no material named "N")"));
}

}  // namespace
}  // namespace smear
