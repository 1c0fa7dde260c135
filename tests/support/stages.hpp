#pragma once

#include "base/text.hpp"
#include "scene/extent.hpp"
#include "support/near.hpp"
#include "support/program.hpp"

namespace smear {

inline bool reads_usd() { return find_helper_program("usd/bin/python").has_value(); }

/// In the plane z = 0 from -1 to 1, with UVs over the unit square. It lacks its closing brace.
inline const std::string usd_card = R"(def Mesh "Card" (prepend apiSchemas = ["MaterialBindingAPI"]) {
    token subdivisionScheme = "none"
    point3f[] points = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
    int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]
    texCoord2f[] primvars:st = [(0, 0), (1, 0), (1, 1), (0, 1)] (interpolation = "vertex")
)";

class StageTest : public ProgramTest {
protected:
    void SetUp() override {
        if (!reads_usd()) GTEST_SKIP() << "scripts/get-usd has not been run";
    }

    /// Unless `metadata` says otherwise, the stage is in metres and its time codes are seconds.
    std::filesystem::path write_stage(std::string_view prims, std::string_view metadata = "",
                                      const std::string& name = "s.usda") const {
        // USD wants a line to end after each property.
        std::string lines;
        for (const char letter : prims) lines += letter == '}' ? "\n}" : std::string(1, letter);
        return folder.write(
            name, fmt::format("#usda 1.0\n(\n{}\n)\n{}\n",
                              metadata.empty() ? "metersPerUnit = 1\ntimeCodesPerSecond = 1" : metadata, lines));
    }

    /// A scene of s.usda, whose node has these further `keys`.
    LoadedScene place(std::string_view keys = "", std::string_view members = "") const {
        return load_scene(folder.write(
            "s.json", fmt::format(R"({{{}, "graph": [{{"type": "usd", "file": "s.usda"{}{}}}]}})",
                                  members.empty() ? flat_camera + "}" : members, keys.empty() ? "" : ", ", keys)));
    }

    static Box3d bounds_of_scene(const LoadedScene& loaded, double time = 0) {
        return bounds_at(loaded.whole, std::array{time});
    }

    static Vec3d point_of(const LoadedScene& loaded, std::string_view node, double time, const Vec3d& own = {}) {
        return loaded.whole.rig->world_matrix(find_node(*loaded.whole.rig, node), time).apply(own);
    }
};

}  // namespace smear
