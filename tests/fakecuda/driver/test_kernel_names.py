"""What --skip-kernel matches."""

import json

import pytest

NESTED = "_ZN5outer5inner4fillIfLi4EEEvPT_"  # void outer::inner::fill<float, 4>(float*)
HUGE = "_ZN5outer4fillIJ" + "7Wrapper" * 300 + "EEEvv"


@pytest.mark.parametrize(
    ("symbol", "matching", "others"),
    [
        ("fill", ["fill"], ["outer::fill"]),
        ("_ZL4fillPf", ["fill", "_ZL4*"], ["fill(*"]),
        (NESTED, ["fill", "outer::inner::fill", "outer::*"], ["inner", "*float*"]),
        ("_ZN5outer4fillB5cxx11Ev", ["fill", "outer::fill"], ["*abi*"]),
        ("_ZN12_GLOBAL__N_14fillEv", ["fill", "*::fill"], ["outer::fill"]),
        (HUGE, ["fill", "outer::fill"], ["Wrapper"]),
        ("_Z9fill", ["_Z9fill"], ["fill"]),
    ],
    ids=["c", "static", "template", "tagged", "anonymous", "huge", "malformed"],
)
def test_a_kernel_is_skipped_by_its_symbol_or_its_name(cuda, symbol, matching, others):
    ptx = f".version 8.0\n.target sm_80\n.address_size 64\n.entry {symbol}() {{ add.novel; ret; }}"
    program = cuda.c(f"""CUmodule module; CUfunction k; cudaFree(0);
        cuModuleLoadData(&module, {json.dumps(ptx)});
        cuModuleGetFunction(&k, module, "{symbol}");
        cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, NULL, NULL);
        cuModuleUnload(module);""")
    for pattern in matching + others:
        report = cuda.run(program, f"--skip-kernel={pattern}").report
        expected = (1, 0) if pattern in matching else (0, 1)
        assert (report["kernels_skipped"], len(report["unsupported"])) == expected, pattern
