#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdexcept>

/* A buffer that is replaced when a frame does not fit. */
class Staging
{
  public:
    explicit Staging(cl_context context) : context(context)
    {
    }
    Staging(const Staging &) = delete;
    Staging &operator=(const Staging &) = delete;

    ~Staging()
    {
        if (buffer)
            clReleaseMemObject(buffer);
    }

    void reserve(size_t size)
    {
        if (size <= capacity)
            return;
        cl_mem larger = clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, nullptr);
        if (!larger)
            throw std::bad_alloc();
        if (buffer)
            clReleaseMemObject(buffer); /* without this line, a test fails */
        buffer = larger;
        capacity = size;
    }

  private:
    cl_context context;
    cl_mem buffer = nullptr;
    size_t capacity = 0;
};
