"""Installs packages of conda-forge in a folder, with the licences of each in its share/licences/."""

import argparse
import asyncio
import os
import shutil
from pathlib import Path

from rattler import PrefixRecord, VirtualPackage, install, solve


async def unpack(folder: Path, wanted: list[str], only: list[str] | None) -> None:
    records = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    kept = [record for record in records if only is None or record.name.normalized in only]
    await install(kept, folder, show_progress=False)


def copy_licences(folder: Path) -> None:
    """A package's licences are among its metadata, which stays in the download cache."""
    for file in (folder / "conda-meta").glob("*.json"):
        licences = Path(PrefixRecord.from_path(file).extracted_package_dir or "") / "info/licenses"
        if licences.is_dir():
            shutil.copytree(licences, folder / "share/licences" / file.stem, dirs_exist_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("wanted", nargs="+", help="such as python=3.13")
    parser.add_argument("--only", nargs="+", help="the names to install, of the wanted and all that they depend on")
    arguments = parser.parse_args()
    folder = arguments.folder.absolute()
    asyncio.run(unpack(folder, arguments.wanted, arguments.only))
    copy_licences(folder)


if __name__ == "__main__":
    main()
    # The library's threads may crash an orderly exit.
    os._exit(0)
