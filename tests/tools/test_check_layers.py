"""The layer check can fail."""

import importlib

import pytest
from harness import SOURCE

pytestmark = pytest.mark.fast


@pytest.fixture
def problems(shop, monkeypatch):
    monkeypatch.syspath_prepend(SOURCE / "tools")
    check = importlib.import_module("check_layers").check

    def problems_of(includes):
        for source, target in includes.items():
            shop.write(source, f'#include "{target}"\n' if target else "")
        return check(shop.folder.resolve(), list(includes))

    return problems_of


def test_a_folder_may_include_all_that_lies_below_it(problems):
    library = "fakecuda/libraries/cublas/gemm.c"
    assert problems({library: "common/util/map.h", "common/util/map.h": None}) == []


@pytest.mark.parametrize("path", ["tracker/object.h", "../../tracker/object.h"])
def test_the_command_may_not_include_the_tracker(problems, path):
    assert problems({"runner/run/folder.c": path, "tracker/object.h": None}) == [
        "runner/run/folder.c:1: runner/run/ may not include tracker/"
    ]


def test_a_circle_is_named(problems):
    found = problems({"backend/a.h": "tracker/b.h", "tracker/b.h": "backend/a.h"})
    assert found[0] == "tracker/b.h:1: tracker/ may not include backend/"
    assert found[1].startswith("folders include each other in a circle: ")


def test_a_new_folder_needs_a_row(problems):
    assert problems({"extra/a.c": None}) == [
        "extra/a.c: extra/ has no row in tools/check_layers.py"
    ]
