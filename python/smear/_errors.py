class InputError(ValueError):
    """A scene, mesh, image or argument that cannot be used. The message names the place and the cause."""
