"""Each of NVIDIA's libraries through ctypes, so that CUDA is tested even with no toolkit."""

import sys

import pytest

pytestmark = pytest.mark.fast

REVERSE = """.version 7.0
.target sm_75
.address_size 64
.entry reverse(.param .u64 values)
{
    .shared .u32 tile[4];
    .reg .b32 %thread, %value, %tile, %cell;
    .reg .b64 %address;
    mov.u32 %thread, %tid.x;
    mov.u32 %tile, tile;
    ld.param.u64 %address, [values];
    mad.wide.u32 %address, %thread, 4, %address;
    ld.global.u32 %value, [%address];
    mad.lo.u32 %cell, %thread, 4, %tile;
    st.shared.u32 [%cell], %value;
    bar.sync 0;
    mad.lo.s32 %cell, %thread, -4, %tile;
    ld.shared.u32 %value, [%cell+12];
    st.global.u32 [%address], %value;
}"""


def run(shop, script, *flags):
    return shop.run([sys.executable, "-c", f"from ctypes import *\n{script}"], *flags)


def test_the_driver_runs_a_kernel_and_catches_its_overrun(shop):
    script = f"""
cuda = CDLL("libcuda.so.1")
context, module, kernel, memory = (c_void_p() for _ in range(4))
values, size = (c_int * 4)(1, 2, 3, 4), c_size_t(16)
def launch(threads):
    cuda.cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, None, byref(pointer(memory)), None)
    print(cuda.cuCtxSynchronize())
cuda.cuInit(0)
cuda.cuCtxCreate_v2(byref(context), 0, 0)
cuda.cuModuleLoadData(byref(module), {REVERSE.encode()})
cuda.cuModuleGetFunction(byref(kernel), module, b"reverse")
cuda.cuMemAlloc_v2(byref(memory), size)
cuda.cuMemcpyHtoD_v2(memory, values, size)
launch(4)
cuda.cuMemcpyDtoH_v2(values, memory, size)
print(*values)
launch(5)
"""
    result = run(shop, script)
    assert result.said == [0, 4, 3, 2, 1, 700], result.text
    assert [kind for kind, _ in result.misused] == ["out-of-bounds"]


@pytest.mark.parametrize("version", [12, 13])
def test_the_runtime_runs_out_of_memory_and_nvml_sees_what_is_used(shop, version):
    script = f"""
runtime, nvml = CDLL("libcudart.so.{version}"), CDLL("libnvidia-ml.so.1")
for _ in range(2):
    print(runtime.cudaMalloc(byref(c_void_p()), c_size_t(3 << 20)))
card, total_free_used = c_void_p(), (c_uint64 * 3)()
nvml.nvmlInit_v2()
nvml.nvmlDeviceGetHandleByIndex_v2(0, byref(card))
nvml.nvmlDeviceGetMemoryInfo(card, total_free_used)
nvml.nvmlShutdown()
print(*(size >> 20 for size in total_free_used))
"""
    result = run(shop, script, "--device-memory=4MiB")
    assert result.said == [0, 2, 4, 1, 3]
    assert (result.status, result.leaked) == (23, {"cuda.memory": 1})
