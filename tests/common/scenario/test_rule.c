#include "common/scenario/rule.h"
#include "tests/suites.h"

static struct problem problem;
static struct rule rule;

static void parse(const char *text)
{
    ck_assert_msg(rule_parse(&rule, text, 2, &problem) == 0, "%s", problem.text);
}

static const char *const spellings[][2] = {
    {"clCreateBuffer:3", "clCreateBuffer:3"},
    {"CLCREATEBUFFER : 3+", "clCreateBuffer:3+"},
    {"clCreateBuffer,after=2", "clCreateBuffer:3+"},
    {"clFinish=cl_out_of_resources", "clFinish=CL_OUT_OF_RESOURCES"},
    {"clFinish=-5", "clFinish=CL_OUT_OF_RESOURCES"},
    {"clFinish=out_of_host_memory", "clFinish=CL_OUT_OF_HOST_MEMORY"},
    {"alloc,device=1,min_size=64MiB,times=3", "alloc,times=3,device=1,min_size=67108864"},
    {"cudaMalloc=2", "cudaMalloc=cudaErrorMemoryAllocation"},
    {"cuMemAlloc=2", "cuMemAlloc=CUDA_ERROR_OUT_OF_MEMORY"},
    {"cudaMalloc=out_of_memory", "cudaMalloc=CUDA_ERROR_OUT_OF_MEMORY"},
    {"nvmlInit=2", "nvmlInit=NVML_ERROR_INVALID_ARGUMENT"},
    {"clEnqueue*, effect = device_lost", "clEnqueue*,effect=device-lost"},
};

TEST_ROWS(reads_and_describes, spellings)
{
    parse(spellings[_i][0]);
    ck_assert_str_eq(rule_describe(&rule).text, spellings[_i][1]);
}

static const char *const mistakes[][2] = {
    {"clCreateBufer", "did you mean \"clCreateBuffer\""},
    {"clCreateBuffer=CL_BUILD_PROGRAM_FAILURE", "may not return CL_BUILD_PROGRAM_FAILURE"},
    {"clFinish=5", "did you mean -5"},
    {"clFinish=CL_SUCCESS", "unknown error"},
    {"clFinish:0", "0"},
    {"clFinish:1,every=2", "only one of"},
    {"clFinish,seed=2", "probability"},
    {"clFinish,device=2", "no such device"},
    {"clFinish,tims=2", "did you mean \"times\""},
    {"clUnloadCompiler", "has no error"},
    {"", "needs a value"},
};

TEST_ROWS(names_the_cause, mistakes)
{
    ck_assert_int_lt(rule_parse(&rule, mistakes[_i][0], 2, &problem), 0);
    assert_contains(problem.text, mistakes[_i][1]);
}

/* Stored scenarios depend on the random rows. */
static const char *const patterns[][2] = {
    {"clFinish", "xxxxxxxxxxxxxxxx"},
    {"clFinish:3", "..x............."},
    {"clFinish:3+", "..xxxxxxxxxxxxxx"},
    {"clFinish,every=5", "....x....x....x."},
    {"clFinish,probability=0", "................"},
    {"clFinish,probability=1", "xxxxxxxxxxxxxxxx"},
    {"clFinish,probability=0.5", "x..xxx.x..x.xxxx"},
    {"clFinish,probability=50%,seed=7", "xxx.xxxx..xx.x.x"},
};

TEST_ROWS(triggers, patterns)
{
    char fired[17] = "";

    parse(patterns[_i][0]);
    for (size_t i = 0; i < 16; i++)
        fired[i] = rule_triggers(&rule, i + 1) ? 'x' : '.';
    ck_assert_str_eq(fired, patterns[_i][1]);
}

TEST(an_error_narrows_a_glob)
{
    parse("*=cudaErrorMemoryAllocation");
    ck_assert(rule.covers[CALL_cuMemAlloc] && !rule.covers[CALL_nvmlInit]);
    parse("clCreate*=CL_INVALID_BUFFER_SIZE");
    ck_assert(rule.covers[CALL_clCreateBuffer]);
    ck_assert(!rule.covers[CALL_clCreateKernel]);
}

static void check_errors_of(enum call_id call)
{
    int error = catalog_default_error(call);

    ck_assert_int_eq(error != 0, catalog_calls[call].errors[0] != 0);
    ck_assert(!error || catalog_error_is_legal(call, error));
    error = catalog_documented_error(call);
    ck_assert(!error || catalog_error_is_legal(call, error));
    for (const int *legal = catalog_calls[call].errors; *legal; legal++)
        ck_assert_ptr_nonnull(catalog_error_name(catalog_calls[call].api, *legal));
}

TEST(every_default_error_is_legal_and_has_a_name)
{
    for (enum call_id call = 0; call < CALL_COUNT; call++)
        check_errors_of(call);
}
