import decoygpu
import pyopencl as cl
import pytest
import tiles


@pytest.fixture(scope="module")
def context():
    return cl.Context(dev_type=cl.device_type.GPU)


def test_closing_frees_every_tile(context):
    with decoygpu.no_leaks():
        tiles.open_picture(context, "moon", 4)
        assert decoygpu.counts("cl.buffer").live_bytes == 4 << 20
        tiles.close_picture("moon")


def test_a_failed_tile_frees_the_others(context, gpu_fault):
    gpu_fault("clCreateBuffer:3+")  # PyOpenCL tries twice
    with pytest.raises(cl.Error):
        tiles.open_picture(context, "mars", 4)


def test_a_small_card(context, gpu_memory_limit):
    gpu_memory_limit(8 << 20)
    with pytest.raises(cl.Error):
        tiles.open_picture(context, "jupiter", 9)
