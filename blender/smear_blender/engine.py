"""The render engine SMEAR."""

from typing import Any

import bpy

from .final import Session, Stopped
from .link import LinkError
from .passes import passes_of
from .settings import require_cycles
from .viewport import Viewport

# Those of the render that is going on, by scene and view layer.
sessions: dict[tuple[str, str], Session] = {}


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def end_sessions(*_: Any) -> None:
    while sessions:
        sessions.popitem()[1].link.close()


class Engine(bpy.types.RenderEngine):  # type: ignore[misc]
    bl_idname, bl_label = "SMEAR", "smear"
    bl_use_eevee_viewport, bl_use_shading_nodes_custom = True, False

    viewport: Viewport | None = None
    texture: Any = None
    failure = ""

    def update_render_passes(self, scene: Any = None, layer: Any = None) -> None:
        for name, channels, kind in passes_of(scene, layer):
            self.register_pass(scene, layer, name, len(channels), channels, kind)

    def render(self, graph: Any) -> None:
        key, is_over = (graph.scene.name_full, graph.view_layer.name), True
        try:
            require_cycles(graph.scene)
            if key not in sessions:
                sessions[key] = Session()
            sessions[key].render(self, graph)
            is_over = not self.is_animation
        except Stopped:
            self.report({"INFO"}, "smear: stopped")
        except (LinkError, OSError, ValueError) as error:
            self.report({"ERROR"}, f"smear: {error}")
            self.error_set(str(error))
        finally:
            if is_over:
                end_sessions()

    def fail_viewport(self, error: Exception) -> None:
        """The next change of the scene starts another smear."""
        if self.viewport:
            self.viewport.link.close()
        self.viewport, self.failure = None, str(error)

    def view_update(self, _context: Any, graph: Any) -> None:
        try:
            self.viewport, self.failure = self.viewport or Viewport(), ""
            self.viewport.update(graph)
        except (LinkError, OSError) as error:
            self.fail_viewport(error)

    def view_draw(self, context: Any, graph: Any) -> None:
        import gpu
        from gpu_extras.presets import draw_texture_2d

        view, size = context.region_data, (context.region.width, context.region.height)
        try:
            if viewport := self.viewport:
                camera = context.space_data.camera if view.view_perspective == "CAMERA" else None
                viewport.look(graph, view.view_matrix, view.window_matrix, size, camera)
                if viewport.poll(1 / 120 if not viewport.is_finished else 0) and viewport.pixels is not None:
                    data = gpu.types.Buffer("FLOAT", viewport.pixels.size, viewport.pixels.ravel())
                    self.texture = gpu.types.GPUTexture(viewport.pixels.shape[1::-1], format="RGBA16F", data=data)
                if not viewport.is_finished:
                    self.tag_redraw()
        except (LinkError, OSError) as error:
            self.fail_viewport(error)
        self.update_stats("smear", f"Sample {self.viewport.samples}" if self.viewport else self.failure)
        if self.texture:
            gpu.state.blend_set("ALPHA_PREMULT")
            self.bind_display_space_shader(graph.scene)
            draw_texture_2d(self.texture, (0, 0), *size)
            self.unbind_display_space_shader()
            gpu.state.blend_set("NONE")
