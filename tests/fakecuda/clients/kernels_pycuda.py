import numpy
import pycuda.autoinit  # noqa: F401
from pycuda import compiler, driver, gpuarray

source = "__global__ void square(int *v) { v[threadIdx.x] *= v[threadIdx.x]; }"
numbers = numpy.arange(100, dtype=numpy.int32)
compiler.SourceModule(source).get_function("square")(driver.InOut(numbers), block=(100, 1, 1))
assert (numbers == numpy.arange(100) ** 2).all()
assert gpuarray.sum(gpuarray.to_gpu(numbers)).get() == numbers.sum()
print("done")
