"""Scopes from the test API and from NVTX, and the growth that they show."""

import pytest
from cuda_tools import headers
from harness import BUILD, SOURCE

API = ["-g", "-I", SOURCE / "include", "-L", BUILD / ".libs", "-ldecoygpu"]
HELPERS = """#include <decoygpu.h>
#define IN(name, ...) { decoygpu_push_scope(name); __VA_ARGS__; decoygpu_pop_scope(); }
cl_mem kept[100000]; int count;
void keep(void) { kept[count++] = BUFFER(64); }
void drop(void) { clReleaseMemObject(kept[--count]); }
void *leak(void *unused) { BUFFER(3); return unused; }
void *keeper(void *unused) { keep(); return unused; }
void on_thread(void *(*work)(void *)) {
    pthread_t thread; pthread_create(&thread, NULL, work, NULL); pthread_join(thread, NULL); }
"""


def run(shop, body, *flags, **options):
    program = shop.opencl(f"{body}\nwhile (count) drop();", HELPERS, flags=API)
    return shop.run(program, *flags, **options)


def scopes(result):
    return {leak["objects"][0]["bytes"]: leak["scope"] for leak in result.direct}


@pytest.mark.fast
def test_a_leak_names_the_scopes_of_its_thread(shop):
    body = """decoygpu_push_scope("a"); BUFFER(1);
    IN("b", BUFFER(2); on_thread(leak))
    decoygpu_pop_scope(); BUFFER(4);"""
    result = run(shop, body)
    assert scopes(result) == {1: "a", 2: "a/b", 3: None, 4: None}
    assert "  in scope a/b\n" in result.text


@pytest.mark.parametrize(
    ("pattern", "failed"),
    [("a", [0, 1, 1, 0]), ("b[1]", [0, 0, 1, 0]), ("a/b*", [0, 0, 1, 0]), ("*", [0, 1, 1, 1])],
)
def test_a_rule_filters_on_a_scope(shop, pattern, failed):
    body = """#define TRY say(!!clFlush(queue))
    TRY; IN("a", TRY; IN("b[1]", TRY)) IN("ab", TRY)"""
    assert run(shop, body, f"--fail=clFlush,scope={pattern}").said == failed


def test_scopes_alone_do_not_reach_the_driver(shop):
    source = '#include <decoygpu.h>\nint main() { decoygpu_push_scope("a"); decoygpu_mark(); }'
    assert shop.run(shop.compile(source, flags=API)).status == 125


def test_unbalanced_pushes_are_harmless(shop):
    body = 'for (int i = 0; i < 100000; i++) decoygpu_push_scope("a"); BUFFER(1);'
    assert scopes(run(shop, body)) == {1: "/".join("a" * 64)}


def test_nvtx_ranges_of_every_form(shop):
    program = shop.opencl(
        """nvtxDomainHandle_t domain = nvtxDomainCreateA("own");
        nvtxEventAttributes_t named = {NVTX_VERSION, sizeof named};
        named.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
        named.message.registered = nvtxDomainRegisterStringA(domain, "registered");
        say(nvtxRangePushA("plain")); BUFFER(1);
        say(nvtxDomainRangePushEx(domain, &named)); say(nvtxRangePushW(L"wïde")); BUFFER(2);
        say(nvtxRangePop()); say(nvtxRangePop()); BUFFER(3);
        say(nvtxDomainRangePop(domain)); say(nvtxRangePop() < 0); nvtxMarkA("ignored");
        range = nvtxRangeStartA("started"); BUFFER(4);
        pthread_t thread; pthread_create(&thread, NULL, end, NULL); pthread_join(thread, NULL);
        BUFFER(5);""",
        """#include <nvtx3/nvToolsExt.h>
        nvtxRangeId_t range;
        void *end(void *unused) { nvtxRangeEnd(range); return unused; }""",
        flags=["-g", *headers()],
    )
    result = shop.run(program)
    assert result.said == [0, 0, 1, 1, 0, 0, 1]
    assert scopes(result) == {
        1: "plain",
        2: "plain/registered/wïde",
        3: "registered",
        4: "started",
        5: None,
    }


def loop(work, turns=200):
    return f'for (int i = 0; i < {turns}; i++) IN("step", {work})'


GROWING = {
    "steady": (loop("keep(); keep()"), 2, "step"),
    "shortest": (loop("keep()", 5), 1, "step"),
    "slow": (loop("if (i % 10 == 0) keep()"), 0.1, "step"),
    "irregular": (loop("if (rand() % 4 == 0) keep()", 2000), 0.25, "step"),
    "with churn": (loop("while (count < i + i % 7) keep(); while (count > i) drop()"), 1, "step"),
    "numbered": (
        'for (int i = 0; i < 50; i++) { char n[20]; sprintf(n, "step %d", i); IN(n, keep()) }',
        1,
        "step #",
    ),
    "nested": (f'for (int j = 0; j < 8; j++) IN("epoch", {loop("keep()")})', 1, "epoch/step"),
    "between turns": ('for (int i = 0; i < 50; i++) { keep(); IN("step", ) }', 1, "step"),
    "on a worker": (loop("on_thread(keeper)"), 1, "step"),
}

LEVEL = {
    "released": loop("keep(); drop()"),
    "cache": loop("if (count < 20) keep()"),
    "cache that fills late": loop("if (count < 195) keep()"),
    "cache of random keys": "char seen[16] = {0};" + loop("if (!seen[rand() % 16]++) keep()"),
    "emptied each epoch": loop("keep(); if (i % 50 == 49 && i < 199) while (count) drop()", 205),
    "random": loop("int n = rand() % 100; while (count < n) keep(); while (count > n) drop()"),
    "different layers": loop("")
    + 'for (int i = 0; i < 50; i++) { char n[20]; sprintf(n, "conv%d", i); IN(n, keep()) }',
}


@pytest.mark.parametrize("name", GROWING)
def test_growth_is_reported_with_its_rate(shop, name):
    body, rate, scope = GROWING[name]
    result = run(shop, body, scenario="expect: {growth: none}")
    (growth,) = result.report["growth"]
    assert (result.status, result.leaked, growth["scope"]) == (23, {}, scope)
    assert growth["objects_per_iteration"] == pytest.approx(rate, rel=0.1)
    assert growth["bytes_per_iteration"] == pytest.approx(64 * rate, rel=0.1)
    assert growth["stack"][0]["function"] == "keep"


@pytest.mark.parametrize("name", LEVEL)
def test_what_levels_off_passes(shop, name):
    result = run(shop, LEVEL[name], scenario="expect: {growth: none}")
    assert (result.status, result.report["growth"]) == (0, [])


def test_growth_fails_only_if_it_is_forbidden_and_not_excused(shop):
    allowed = run(shop, loop("keep()"))
    assert allowed.status == 0
    assert "GROWTH  1 cl.buffer (64 bytes) more after each scope step" in allowed.text
    forbid = "expect: {growth: none}\n"
    assert shop.run("./program", scenario=forbid + "suppress: [growth:keep]").status == 0
    shop.run("./program", "--baseline=known.txt", "--update-baseline")
    assert shop.run("./program", "--baseline=known.txt", scenario=forbid).status == 0


def test_forbidding_growth_needs_something_that_repeats(shop):
    result = run(shop, loop("keep()", 4), scenario="expect: {growth: none}")
    assert result.status == 23
    assert "expected >= 5, got 4" in result.text


def test_a_call_marks_the_iterations_and_the_warm_up_can_be_longer(shop):
    body = "for (int i = 0; i < 20; i++) { keep(); if (i < 10) keep(); clFlush(queue); }"
    result = run(shop, body, "--iteration=clFlush", "--warm-up=10")
    (growth,) = result.report["growth"]
    assert (growth["iteration"], growth["objects_per_iteration"]) == ("clFlush", 1)


# Each bit of `site` chooses between two lines.
SITES = """#define TIMES(i, count) for (int i = 0; i < count; i++)
void churn(unsigned site, int depth) {
    if (!depth) clReleaseMemObject(BUFFER(8));
    else if (site & 1) churn(site >> 1, depth - 1);
    else
        churn(site >> 1, depth - 1);
}
const char *layer(int n) { static char name[32]; sprintf(name, "layer%d", n); return name; }
"""


def test_the_ledger_grows_with_scopes_plus_stacks(shop):
    body = "TIMES(step, 3) TIMES(n, 400) IN(layer(n), TIMES(i, 256) churn(i, 8))"
    program = shop.opencl(body, HELPERS + SITES, flags=API)
    result = shop.run(["sh", "-c", f'{program} && cat "$DECOYGPU_RUN"/ledger-* | wc -c'])
    assert (result.status, result.report["growth"]) == (0, [])
    assert result.said[0] < 400 * 256 * 32


@pytest.mark.parametrize(
    "body",
    [
        'TIMES(i, 9) IN("step", TIMES(n, 99) IN(layer(n), use(n == 70)))',
        "TIMES(i, 9) TIMES(n, 99) IN(layer(n), use(n == 70))",
        'TIMES(i, 409) IN(i < 400 ? layer(i / 4) : "last", use(i >= 400))',
    ],
)
def test_growth_is_seen_at_a_site_that_many_scopes_share(shop, body):
    before = HELPERS + SITES + "void use(int stays) { keep(); if (!stays) drop(); }"
    result = shop.run(shop.opencl(f"{body}\nwhile (count) drop();", before, flags=API))
    assert [entry["objects_per_iteration"] for entry in result.report["growth"]] == [1]
