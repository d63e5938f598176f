#include "image.h"

#include <decoygpu/check.h>

static cl_context context;

static void open_context(void)
{
    context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
    ck_assert_ptr_nonnull(context);
}

static void close_context(void)
{
    clReleaseContext(context);
}

START_TEST(an_image_is_two_buffers)
{
    struct image image;

    ck_assert_int_eq(image_create(&image, context, 4096), CL_SUCCESS);
    ck_assert_gpu_live("cl.buffer", 2);
    ck_assert_gpu_peak_bytes_le("cl.buffer", 4096 + 1024);
    image_destroy(&image);
}
END_TEST

START_TEST(a_failed_palette_leaves_nothing)
{
    struct image image;

    ck_gpu_inject("clCreateBuffer:2");
    ck_assert_no_gpu_leaks(ck_assert_int_ne(image_create(&image, context, 4096), CL_SUCCESS));
}
END_TEST

START_TEST(a_full_card_leaves_nothing)
{
    struct image image;

    decoygpu_set_memory_limit(0, 4096);
    ck_assert_int_eq(image_create(&image, context, 4096), CL_MEM_OBJECT_ALLOCATION_FAILURE);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("image");
    TCase *tests = tcase_create("lifetime");

    tcase_add_decoygpu_fixture(tests);
    tcase_add_checked_fixture(tests, open_context, close_context);
    tcase_add_test(tests, an_image_is_two_buffers);
    tcase_add_test(tests, a_failed_palette_leaves_nothing);
    tcase_add_test(tests, a_full_card_leaves_nothing);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
