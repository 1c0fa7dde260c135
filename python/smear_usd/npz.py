"""Writes .npz files. A stage may need tens of thousands of tiny ones, for each of which numpy.savez takes 0.3 ms."""

import struct
import zlib
from typing import Any

import numpy as np

#: Beyond this a ZIP file needs its 64-bit form.
MOST_BYTES = 1 << 30


def write_npz(path: str, arrays: dict[str, Any]) -> None:
    if sum(array.nbytes for array in arrays.values()) > MOST_BYTES:
        return np.savez(path, allow_pickle=False, **arrays)
    body, index, offset = [], [], 0
    for key, array in arrays.items():
        name = f"{key}.npy".encode()
        header = f"{{'descr': '{array.dtype.str}', 'fortran_order': False, 'shape': {array.shape}, }}\n".encode()
        data = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + array.tobytes()
        # The version, the flag for UTF-8, no compression and no time.
        entry = struct.pack("<5H3I2H", 20, 0x800, 0, 0, 33, zlib.crc32(data), len(data), len(data), len(name), 0)
        body += [b"PK\x03\x04" + entry + name, data]
        index.append(b"PK\x01\x02\x14\x00" + entry + struct.pack("<3H2I", 0, 0, 0, 0, offset) + name)
        offset += len(body[-2]) + len(data)
    end = struct.pack("<4s4H2IH", b"PK\x05\x06", 0, 0, len(index), len(index), sum(map(len, index)), offset, 0)
    with open(path, "wb") as file:
        file.writelines([*body, *index, end])
    return None
