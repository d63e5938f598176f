"""The report's members are named in runner/util/members.h, and nowhere else in the code."""

import re
import subprocess

import pytest
from harness import CC, SOURCE, schema


def declared(macro):
    header = (SOURCE / "runner/util/members.h").read_text()
    body = header.split(f"#define {macro}(X)")[1].split("\n\n")[0]
    return set(re.findall(r"X\((\w+)\)", body))


def properties(part):
    if isinstance(part, dict):
        yield from part.get("properties", ())
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            yield from properties(inner)


def sources():
    return "".join(path.read_text() for path in SOURCE.glob("runner/*/*.[ch]"))


def test_the_list_and_the_schema_agree():
    assert declared("REPORT_MEMBERS") == set(properties(schema("report").schema))


def test_every_member_is_used():
    used = set(re.findall(r"\bMEMBER\((\w+)\)", sources()))
    assert used == declared("REPORT_MEMBERS") | declared("EXTRA_MEMBERS")


def test_jansson_is_never_given_a_member_as_a_string():
    pattern = r'json_object_(?:get|set|del)\w*\([^;"]*?,\s*"\w+"|json_(?:un)?pack\w*\([^;]*"\{'
    assert re.findall(pattern, sources()) == []


@pytest.mark.parametrize(
    ("key", "compiles"), [("MEMBER(leaks)", True), ("MEMBER(leeks)", False), ('"leaks"', False)]
)
def test_only_a_declared_member_compiles(key, compiles):
    source = f'#include "runner/util/json.h"\nvoid f(json_t *report) {{ set_list(report, {key}); }}'
    command = [*CC, "-fsyntax-only", "-I", SOURCE, "-x", "c", "-"]
    result = subprocess.run(command, input=source, text=True, capture_output=True, check=False)
    assert (result.returncode == 0) == compiles, result.stderr
