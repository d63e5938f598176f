/* After PyOpenCL: a wrapper retains a handle that was its own already, and releases it once. */
#include "owned_buffer.hpp"

int main(int argc, char **argv)
{
    start(argc, argv);
    {
        OwnedBuffer wrapper(new_buffer(4096), !fixed);
    }
    stop();
}
