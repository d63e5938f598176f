import sys

from cuda.bindings import driver


def call(function, *arguments):
    error, *results = function(*arguments)
    assert error == driver.CUresult.CUDA_SUCCESS, error
    return results[0] if results else None


call(driver.cuInit, 0)
context = call(driver.cuCtxCreate, None, 0, 0)
memory = call(driver.cuMemAlloc, 4)
back = bytearray(4)
call(driver.cuMemcpyHtoD, memory, b"data", 4)
call(driver.cuMemcpyDtoH, back, memory, 4)
assert back == b"data"
call(driver.cuMemFree, memory)

assert driver.cuMemAlloc(1 << 30)[0] == driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY

if "leak" in sys.argv:
    call(driver.cuMemAlloc, 3 << 20)
call(driver.cuCtxDestroy, context)
print("done")
