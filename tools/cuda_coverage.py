"""Prints docs/cuda-calls.md, from the call tables."""

import re
import textwrap
from pathlib import Path

TABLES = {
    "Driver": "cuda_driver_calls.h",
    "Runtime": "cuda_runtime_calls.h",
    "NVML": "nvml_calls.h",
}
STATES = ("Implemented", "Absent", "Unsupported")
HEAD = """\
# CUDA calls

`python3 tools/cuda_coverage.py > docs/cuda-calls.md` makes this page from the tables in `api/`.

Every call below is exported, with its versioned and per-thread forms. An *unsupported* call returns
"not supported" and is a finding, as are the driver's forms from before CUDA 3.2. An *absent* one is
a query that gets that answer from real cards too, and is no finding.
"""


def calls_by_state(table: str) -> dict[str, list[str]]:
    functions: dict[str, set[str]] = {}
    text = (Path(__file__).resolve().parent.parent / "api" / table).read_text()
    for name, function in re.findall(r"SYMBOL\((\w+), \w*, \d+, (\w+)\)", text):
        functions.setdefault(name, set()).add(function)
    states = {frozenset({"cu_unsupported"}): "Unsupported", frozenset({"nvml_absent"}): "Absent"}
    result: dict[str, list[str]] = {state: [] for state in STATES}
    for name in sorted(functions):
        result[states.get(frozenset(functions[name]), "Implemented")].append(name)
    return result


def main() -> None:
    apis = {api: calls_by_state(table) for api, table in TABLES.items()}
    print(HEAD)
    print("| API |", " | ".join(STATES), "|")
    print("|---|---|---|---|")
    for api, calls in apis.items():
        print(f"| {api} |", " | ".join(str(len(calls[state])) for state in STATES), "|")
    for api, calls in apis.items():
        for state, names in calls.items():
            if names:
                print(f"\n## {api}: {state.lower()}\n")
                print(textwrap.fill(", ".join(f"`{name}`" for name in names), 100))


if __name__ == "__main__":
    main()
