"""The inputs that the fuzzer starts from, and all that it has found."""

import pytest
from harness import BUILD, DECOYGPU, TESTS

pytestmark = pytest.mark.fast

INPUTS = TESTS / "fuzz/inputs"


def test_every_target_has_inputs(shop):
    targets = shop.execute(BUILD / "tests/check-fuzz").out.split()
    assert set(targets) == {path.parent.name for path in INPUTS.glob("*/*")}


@pytest.mark.parametrize("target", sorted(path.name for path in INPUTS.iterdir()))
def test_what_the_fuzzer_found_stays_mended(shop, target):
    if target == "ledger":
        assert shop.execute(TESTS / "fuzz/record-ledger", DECOYGPU, "./ledger").status == 0
    inputs = list(map(str, (INPUTS / target).iterdir()))
    variables = {"FUZZ_TARGET": target, "FUZZ_LEDGER": "ledger"}
    result = shop.execute(BUILD / "tests/check-fuzz", *inputs, env=variables)
    assert (result.status, result.out.splitlines()) == (0, inputs), result.text
