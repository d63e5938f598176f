"""Uploads tiles, and remembers those of the pictures that are open."""

from __future__ import annotations

import pyopencl as cl

open_pictures: dict[str, list[cl.Buffer]] = {}


def open_picture(context: cl.Context, name: str, tile_count: int) -> None:
    tiles = open_pictures[name] = []
    try:
        for _ in range(tile_count):
            tiles.append(cl.Buffer(context, cl.mem_flags.READ_WRITE, 1 << 20))
    except cl.Error:
        close_picture(name)  # without this line, a test fails
        raise


def close_picture(name: str) -> None:
    del open_pictures[name]
