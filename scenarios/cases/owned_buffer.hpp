/* A C++ wrapper that releases its buffer, and either shares or takes over the caller's reference.
 */
#pragma once

#include "opencl_case.h"

class OwnedBuffer
{
  public:
    OwnedBuffer(cl_mem buffer, bool retain) : handle(buffer)
    {
        if (retain)
            clRetainMemObject(handle);
    }
    OwnedBuffer(const OwnedBuffer &) = delete;
    OwnedBuffer &operator=(const OwnedBuffer &) = delete;
    ~OwnedBuffer()
    {
        clReleaseMemObject(handle);
    }

  private:
    cl_mem handle;
};
