#pragma once

#include <gtest/gtest.h>

#include "support/pictures.hpp"

namespace smear {

/// Loads OBJ and MTL text from a folder of its own.
class ModelTest : public testing::Test {
protected:
    /// In a scene that shows the square from -1 to 1 on 4 by 4 pixels, under a white sky.
    LoadedScene load(const std::string& text, bool auto_fit = false, const std::string& name = "model.obj") const {
        folder.write(name, text);
        return load_scene(folder.write(
            "scene.json",
            fmt::format(
                R"({{{}}}, {}, "environment": {{"color": 1}}, "graph": [{{"type": "obj", "file": "{}", "auto_fit": {}}}]}})",
                flat_camera, render_block(4, 256), name, auto_fit)));
    }
    Image picture_of(const std::string& text) const { return render_scene(load(text).whole); }

    /// A triangle of a material with these statements, which start on the fourth line after `header`.
    LoadedScene load_material(const std::string& statements, const std::string& header = "") const {
        folder.write("m.mtl", header + "newmtl other\nKd 1 1 1\nnewmtl m\n" + statements);
        return load("mtllib m.mtl\nusemtl m\n" + corners + "f 1 2 3");
    }
    Material material_of(const std::string& statements, const std::string& header = "") const {
        const Scene scene = load_material(statements, header).whole;
        return scene.materials[scene.objects[0].material];
    }

    TempFolder folder;
    /// Of a triangle of area 3.
    const std::string corners = "v 0 0 0\nv 3 0 0\nv 0 2 0\n";
};

}  // namespace smear
