#include "staging.hpp"

#include <decoygpu/gtest.h>

DECOYGPU_CHECK_EVERY_TEST();

class StagingTest : public testing::Test
{
  protected:
    ~StagingTest() override
    {
        clReleaseContext(context);
    }

    cl_context context =
        clCreateContextFromType(nullptr, CL_DEVICE_TYPE_GPU, nullptr, nullptr, nullptr);
};

TEST_F(StagingTest, KeepsOneBuffer)
{
    Staging staging(context);

    for (size_t frame = 1; frame <= 10; frame++) {
        decoygpu::Scope scope("frame");
        staging.reserve(frame * 1024);
    }
    EXPECT_GPU_LIVE("cl.buffer", 1);
}

TEST_F(StagingTest, KeepsItsBufferWhenMemoryRunsOut)
{
    Staging staging(context);

    staging.reserve(1024);
    ASSERT_GPU_INJECT("alloc");
    EXPECT_NO_GPU_LEAKS(EXPECT_THROW(staging.reserve(2048), std::bad_alloc));
    EXPECT_GPU_LIVE_BYTES("cl.buffer", 1024);
}
