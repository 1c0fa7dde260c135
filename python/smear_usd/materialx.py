"""MaterialX files and the standard library, which is loaded when it is first needed."""

import os
from functools import cached_property
from typing import Any

from .common import Output


class Library:
    def __init__(self, output: Output) -> None:
        self.output = output
        self.documents: dict[str, Any] = {}

    @cached_property
    def module(self) -> Any:
        import MaterialX

        return MaterialX

    @cached_property
    def standard(self) -> Any:
        document = self.module.createDocument()
        self.module.loadLibraries(
            self.module.getDefaultDataLibraryFolders(), self.module.getDefaultDataSearchPath(), document
        )
        return document

    def document(self, path: str) -> Any:
        """Older versions of the format are brought up to date."""
        if path not in self.documents:
            file = self.output.on_disk(path, False) or path
            document = self.module.createDocument()
            try:
                self.module.readFromXmlFile(document, file)
            except Exception as error:
                raise ValueError(f"{os.path.basename(path)} cannot be read as MaterialX: {error}") from error
            for included in document.getReferencedSourceUris() - {file}:
                self.output.note(os.path.join(os.path.dirname(path), included), False)
            document.setDataLibrary(self.standard)
            self.documents[path] = document
        return self.documents[path]
