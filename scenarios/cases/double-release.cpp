/* After the OpenCL CTS: a release by hand, and then the wrapper's. */
#include "owned_buffer.hpp"

int main(int argc, char **argv)
{
    start(argc, argv);
    {
        cl_mem buffer = new_buffer(4096);
        OwnedBuffer wrapper(buffer, false);
        if (!fixed)
            clReleaseMemObject(buffer);
    }
    stop();
}
