/* Leak assertions for GoogleTest. */
#ifndef DECOYGPU_GTEST_H
#define DECOYGPU_GTEST_H

#include <cstdlib>
#include <decoygpu.h>
#include <gtest/gtest.h>
#include <string>

/* At namespace scope, once in a program: makes every test leak-checked, and undoes the faults and
 * limits that each sets. It works with gtest_main. */
#define DECOYGPU_CHECK_EVERY_TEST() \
    static const bool decoygpu_checks_every_test = ::decoygpu::LeakListener::Install()

#define EXPECT_NO_GPU_LEAKS_SINCE(mark) DECOYGPU_EXPECT(::decoygpu::NoLeaksSince(mark))
#define ASSERT_NO_GPU_LEAKS_SINCE(mark) DECOYGPU_ASSERT(::decoygpu::NoLeaksSince(mark))

/* These run the statements, which must leave nothing behind. */
#define EXPECT_NO_GPU_LEAKS(...) DECOYGPU_EXPECT(::decoygpu::NoLeaksIn([&] { __VA_ARGS__; }))
#define ASSERT_NO_GPU_LEAKS(...) DECOYGPU_ASSERT(::decoygpu::NoLeaksIn([&] { __VA_ARGS__; }))

#define EXPECT_GPU_LIVE(kind, count) DECOYGPU_COMPARE(decoygpu_live_count(kind), Equal, count)
#define EXPECT_GPU_LIVE_BYTES(kind, bytes) \
    DECOYGPU_COMPARE(decoygpu_count(DECOYGPU_LIVE_BYTES, kind, DECOYGPU_ALL_DEVICES), Equal, bytes)
#define EXPECT_GPU_PEAK_BYTES_LE(kind, bytes) \
    DECOYGPU_COMPARE(decoygpu_count(DECOYGPU_PEAK_BYTES, kind, DECOYGPU_ALL_DEVICES), AtMost, bytes)
#define EXPECT_GPU_CALLS(call, count) DECOYGPU_COMPARE(decoygpu_call_count(call), Equal, count)

/* Arms a rule, and ends the test if it is a bad one. */
#define ASSERT_GPU_INJECT(rule) \
    DECOYGPU_ASSERT(::decoygpu::Compare(#rule, decoygpu_inject(rule), ::decoygpu::Equal, 0))

/* nullptr stands for any rule. */
#define EXPECT_GPU_FAULT_FIRED(rule) DECOYGPU_COMPARE(decoygpu_fired(rule), AtLeast, 1)

/* The rest serves those macros. */

#define DECOYGPU_EXPECT(result) EXPECT_PRED_FORMAT1(::decoygpu::AsItIs, result)
#define DECOYGPU_ASSERT(result) ASSERT_PRED_FORMAT1(::decoygpu::AsItIs, result)
#define DECOYGPU_COMPARE(question, comparison, expected) \
    DECOYGPU_EXPECT(::decoygpu::Compare(#question, question, ::decoygpu::comparison, \
                                        static_cast<int64_t>(expected)))

namespace decoygpu
{
enum Comparison { Equal, AtMost, AtLeast };

inline ::testing::AssertionResult AsItIs(const char *, const ::testing::AssertionResult &result)
{
    return result;
}

inline ::testing::AssertionResult Compare(const char *question, int64_t actual,
                                          Comparison comparison, int64_t expected)
{
    static const char *const words[] = {"", "at most ", "at least "};

    if (actual < 0)
        return ::testing::AssertionFailure() << "decoygpu: " << decoygpu_error();
    if (actual == expected || comparison == (actual < expected ? AtMost : AtLeast))
        return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure()
           << question << " is " << actual << ", expected " << words[comparison] << expected;
}

inline ::testing::AssertionResult NoLeaksSince(decoygpu_mark_t mark)
{
    char *text = nullptr;

    if (decoygpu_check(mark, &text) == 0)
        return ::testing::AssertionSuccess();
    std::string message = text ? text : decoygpu_error();
    std::free(text);
    return ::testing::AssertionFailure() << "decoygpu:\n" << message;
}

template <typename Work>::testing::AssertionResult NoLeaksIn(Work work)
{
    decoygpu_mark_t mark = decoygpu_mark();

    work();
    return NoLeaksSince(mark);
}

/* A test ends after its fixture's destructor. What SetUpTestSuite makes is not the test's. */
class LeakListener : public ::testing::EmptyTestEventListener
{
  public:
    static bool Install() noexcept
    {
        ::testing::UnitTest::GetInstance()->listeners().Append(new LeakListener);
        return true;
    }

    void OnTestStart(const ::testing::TestInfo &test) override
    {
        mark = decoygpu_begin_test();
        decoygpu_push_scope((std::string(test.test_suite_name()) + "." + test.name()).c_str());
    }

    void OnTestEnd(const ::testing::TestInfo &test) override
    {
        /* A failed ASSERT skips the releases that follow it. */
        bool ran_through = !test.result()->HasFatalFailure() && !test.result()->Skipped();
        ::testing::AssertionResult result =
            ran_through ? NoLeaksSince(mark) : ::testing::AssertionSuccess();

        decoygpu_pop_scope();
        if (!result)
            ADD_FAILURE_AT(test.file(), test.line()) << result.message();
        if (!ran_through)
            decoygpu_fired(nullptr);
        if (decoygpu_end_test() != 0)
            ADD_FAILURE_AT(test.file(), test.line()) << "decoygpu: " << decoygpu_error();
    }

  private:
    decoygpu_mark_t mark = DECOYGPU_NOW;
};
} // namespace decoygpu

#endif
