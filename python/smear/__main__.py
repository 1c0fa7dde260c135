"""The `smear` command, which the package carries as a program."""

import os
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).with_name("smear")
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
