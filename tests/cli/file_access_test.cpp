#include "smear/scene_file.hpp"
#include "support/program.hpp"

namespace smear {
namespace {

/// A model is in pack/model. Each folder has the same image, buffer and library, and `private` is not for it to read.
class ModelFiles : public ProgramTest {
protected:
    ModelFiles() {
        const std::array<float, 9> points{0, 0, 0, 1, 0, 0, 0, 1, 0};
        const Image green{1, 1, {{"R", {0}}, {"G", {1}}, {"B", {0}}, {"A", {1}}}};
        for (const std::string place :
             {"private", "pack", "pack/model/below", "pack/model2", "pack/Textures/below", "shots/shared"}) {
            folder.write(place + "/a.bin", {reinterpret_cast<const char*>(points.data()), sizeof points});
            folder.write(place + "/a.mtl", "newmtl m\nKd 1 0 0\n");
            write_image(folder / (place + "/a.png"), green);
        }
        std::filesystem::create_directory_symlink("../../private", folder / "pack/model/link");
        for (const std::string kind : {"bin", "mtl", "png"})
            std::filesystem::create_symlink("../../private/a." + kind, folder / ("pack/model/linked." + kind));
    }

    std::string gltf(const std::string& buffer, const std::string& image = "below/a.png") const {
        folder.write("pack/model/m.gltf", fmt::format(R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}],
            "nodes": [{{"mesh": 0}}], "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}, "material": 0}}]}}],
            "materials": [{{"pbrMetallicRoughness": {{"baseColorTexture": {{"index": 0}}}}}}], "textures": [{{"source": 0}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}},
                          {{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}}],
            "bufferViews": [{{"buffer": 0, "byteLength": 36}}], "buffers": [{{"uri": "{}", "byteLength": 36}}],
            "images": [{{"uri": "{}"}}]}})",
                                                      buffer, image));
        return "pack/model/m.gltf";
    }
    std::string obj(const std::string& library, const std::string& name = "pack/model/m.obj") const {
        folder.write(name, "mtllib " + library + "\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        return name;
    }
    std::string textured_obj(const std::string& image) const {
        folder.write("pack/model/m.mtl", "newmtl m\nmap_Kd " + image + "\n");
        return obj("m.mtl");
    }
    /// A scene in another folder, with one node.
    std::string scene_of(const std::string& node) const {
        folder.write("shots/s.json", R"({"graph": [{)" + node + "}]}");
        return "shots/s.json";
    }

    void expect_read(const std::string& scene) const { EXPECT_FALSE(mentions(output({"check", scene}), "warning")); }
    /// The message names a file in `place`, which the option then opens.
    void expect_refused(const std::string& scene, const std::string& place = "private") const {
        const std::string message = output({"check", scene}, 2);
        EXPECT_TRUE(mentions(message, "--allow-files DIR") && mentions(message, place + "/a.")) << message;
        EXPECT_FALSE(mentions(output({"check", scene, "--allow-files", "shots", "--allow-files", place}), "warning"));
    }
};

TEST_F(ModelFiles, OutsideTheirFoldersAreRefusedHoweverTheyAreNamed) {
    const std::string absolute = (folder / "private/a").string();
    for (const std::string& stem : Names{"../../private/a", absolute, "link/a", "linked", "link/../private/a"}) {
        SCOPED_TRACE(stem);
        expect_refused(gltf(stem + ".bin"));
        expect_refused(gltf("below/a.bin", stem + ".png"));
        expect_refused(obj(stem + ".mtl"));
        expect_refused(textured_obj(stem + ".png"));
    }
    expect_refused(gltf("%2e%2E%2F..%5Cprivate/a.bin"));
    expect_refused(gltf("../model2/a.bin"), "pack/model2");
    expect_refused(gltf("below/a.bin", "../a.png"), "pack");
    expect_refused(obj("below/a.mtl ../../private/a.mtl"));
    // Those that are looked for in another letter case, and beside the library.
    expect_refused(textured_obj("..\\..\\PRIVATE\\A.png"));
    expect_refused(textured_obj("C:\\work\\LINKED.png"));
}

TEST_F(ModelFiles, InATexturesFolderBesideTheirOwnMustBeImages) {
    expect_read(gltf("below/../below/a.bin", "../Textures/below/a.png"));
    expect_read(textured_obj("../textures/below/a.png"));
    expect_refused(gltf("../Textures/below/a.bin"), "pack/Textures/below");
    expect_refused(gltf("../Textures/below/a.png", "../Textures/below/a.png"), "pack/Textures/below");
    expect_refused(obj("../Textures/below/a.mtl"), "pack/Textures/below");
    std::filesystem::create_directory_symlink("../private", folder / "pack/textures");
    expect_refused(textured_obj("../textures/a.png"));
}

TEST_F(ModelFiles, FromTheExportersMachineAreStillFoundBesideOrMissing) {
    std::filesystem::copy(folder / "pack/a.png", folder / "pack/model/wood.png");
    expect_read(textured_obj((folder / "artist/wood.png").string()));
    for (const std::string& model : {textured_obj("../../artist/gone.png"), gltf("below/a.bin", "../../gone.png")})
        EXPECT_TRUE(mentions(output({"check", model}), "left out"));
}

TEST_F(ModelFiles, MayLieBelowTheScenesFolder) {
    const std::string model = gltf("../../shots/shared/a.bin");
    expect_read(scene_of(R"("type": "gltf", "file": "../pack/model/m.gltf")"));
    expect_refused(model, "shots/shared");
    // A library in a folder of its own may read what its OBJ may.
    folder.write("pack/model/libraries/m.mtl", "newmtl m\nmap_Kd ../below/a.png\n");
    obj("libraries/m.mtl");
    expect_read(scene_of(R"("type": "obj", "file": "../pack/model/m.obj")"));
}

TEST_F(ModelFiles, OfAMeshSequenceFollowTheRule) {
    // Nor does a file that is a link open the folder that it leads to.
    folder.write("private/first.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    std::filesystem::create_symlink("../../private/first.obj", folder / "pack/model/m1.obj");
    obj("../../private/a.mtl", "pack/model/m2.obj");
    expect_refused(scene_of(R"("type": "obj", "file": "../pack/model/m#.obj", "frames": "1-2")"));
}

TEST_F(ModelFiles, AreAllowedOnEveryCommandAndInTheLibrary) {
    const std::string model = gltf("../../private/a.bin");
    scene_of(R"("type": "gltf", "name": "n", "file": "../pack/model/m.gltf")");
    for (const std::string command :
         {"render shots/s.json --size 4x4 --spp 1 -o a.png", "pose shots/s.json --node n --time 0",
          "plot shots/s.json --camera -o a.svg", "test shots --update --size 4x4 --set /render/max_samples=16",
          "farm shots/s.json --size 4x4 --spp 1 -o farmed.png --dry-run >job.sh",
          "init made/here.json --from pack/model/m.gltf"}) {
        EXPECT_EQ(shell("smear " + command).status, 2) << command;
        const ProcessResult allowed = shell("smear " + command + " --allow-files private");
        EXPECT_EQ(allowed.status, 0) << command << allowed.err;
    }
    EXPECT_EQ(shell("cd /; SLURM_ARRAY_TASK_ID=0 bash \"$OLDPWD/job.sh\"").status, 0);
    EXPECT_EQ(image("farmed.png").width, 4);
    EXPECT_EQ(shell("cd made; smear render here.json --size 4x4 --spp 1 --denoise=off").status, 0);
    EXPECT_TRUE(mentions(output({"check", model, "--allow-files", "absent"}, 2), "absent: there is no such folder"));

    const LoadOptions options{.allow_files = {folder / "private"}};
    const SceneText text{R"({"graph": [{"type": "gltf", "file": "m.gltf"}]})", folder / "pack/model"};
    EXPECT_TRUE(mentions(error_from([&] { return SceneFile::from_text(text); }), "private/a.bin"));
    EXPECT_EQ(SceneFile::from_text(text, options).frame_count(), 1);
    EXPECT_EQ(SceneFile(folder / "shots/s.json", options).frame_count(), 1);
}

TEST_F(ModelFiles, NamedVrmAreGltf) {
    std::filesystem::copy(SMEAR_SOURCE_DIR "/assets/character.glb", folder / "shots/m.vrm");
    output({"check", scene_of(R"("type": "gltf", "file": "m.vrm")")});
    EXPECT_TRUE(mentions(output({"check", scene_of(R"("type": "obj", "file": "m.vrm")")}, 2), R"("type": "gltf")"));
    EXPECT_TRUE(mentions(output({"render", "--help"}), ".vrm"));
}

}  // namespace
}  // namespace smear
