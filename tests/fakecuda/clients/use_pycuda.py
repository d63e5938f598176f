import ctypes
import sys

import numpy
import pycuda.autoinit  # noqa: F401
from pycuda import driver, gpuarray

numbers = numpy.arange(1000)
assert (gpuarray.to_gpu(numbers).get() == numbers).all()

try:
    driver.mem_alloc(1 << 30)
    sys.exit("no exception")
except driver.MemoryError:
    pass

if "leak" in sys.argv:
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(driver.mem_alloc(3 << 20)))
print("done")
