"""Unpacks one package of conda-forge, without its dependencies. The arguments are its name, its version and a folder."""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def unpack(name: str, version: str, folder: str) -> None:
    records = await solve(["conda-forge"], [f"{name}={version}"], virtual_packages=VirtualPackage.detect())
    await install([record for record in records if record.name.normalized == name], folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(unpack(*sys.argv[1:]))
    # The library's threads may crash an orderly exit.
    os._exit(0)
