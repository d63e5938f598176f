#include "runner/util/demangle.h"
#include "tests/suites.h"

#include <stdlib.h>

static const struct {
    char *(*function)(const char *);
    const char *given, *result;
} rows[] = {
    {demangle, "_Z8testfuncv", "testfunc()"},
    {demangle, "_ZN4Pool4growEm.isra.0", "Pool::grow(unsigned long)"},
    {demangle, "main.cold", "main"},
    {demangle, "i", "i"},
    {demangle_fold_templates, "A<B<C>, D>::f<int>(E<F>)", "A<...>::f<...>(E<...>)"},
    {demangle_fold_templates, "A<B>::operator<<(int)", "A<...>::operator<<(int)"},
    {demangle_fold_templates, "A<B>::operator->()", "A<...>::operator->()"},
    {demangle_bare, "void a::Pool<int>::grow<long>(void (*)(int)) const", "a::Pool::grow"},
    {demangle_bare, "(anonymous namespace)::F::operator()(int)",
     "(anonymous namespace)::F::operator()"},
    {demangle_bare, "plain", "plain"},
};

TEST_ROWS(rewrites_names, rows)
{
    char *result = rows[_i].function(rows[_i].given);

    ck_assert_str_eq(result, rows[_i].result);
    free(result);
}
