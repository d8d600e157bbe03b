"""Runs the tests on the builds for other platforms, which ports/build.sh must have made."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import platforms
from support import ILK

HERE = Path(__file__).resolve().parent

# The modules of `make test` that run on each platform too, less the tests in left_out.py.
SHARED = """
    test_round_trip test_round_trip_edited test_dis test_dis_views test_asm_errors test_folders
    test_replacing test_saved_text test_command_line test_ilasm_command test_windows_pdb
    test_debug_recipes test_debug_stepping test_debug_values test_debug_exact test_debug_attaching
    test_debug_language test_debug_views test_debug_tasks test_debug_downloads
    test_debug_results test_find
    test_patch.Diff test_patch.Patch
    test_debug_detaching test_dap_session test_dap_values test_dap_instructions
    test_data_stays_data.Writing.test_names_that_windows_takes_for_devices_or_streams
""".split()
COMMON = [*SHARED, "test_same_everywhere", "test_port_packages"]
MODULES = {
    "win-x64": [*COMMON, "test_windows", "test_windows_debugger", "test_windows_sdk"],
    "linux-arm64": [*COMMON, "test_arm64"],
    "linux-musl-x64": COMMON,
    # These need the Windows compilers, and test the ilk of this machine.
    "linux-x64": ["test_windows_pdb_pairs", "test_port_packages"],
}


def passes_on(platform, tests):
    print(f"== {platform}", flush=True)
    bed = "win-x64" if platform == "linux-x64" else platform
    subprocess.run([HERE.parent / "testbeds" / "install.sh", bed], check=True)
    variables = {"TEST_PLATFORM": platform, "PYTHONPATH": f"{HERE.parent}:{HERE}"}
    variables |= {"TEST_RECORD": os.devnull, "NATIVE_ILK": str(ILK)}
    if platform != "linux-x64":
        platforms.write_stand_ins(platform)
        variables["ILK"] = str(platforms.stand_ins(platform) / "ilk")
    command = [sys.executable, HERE.parent / "run.py", *(tests or MODULES[platform])]
    if platform == "linux-arm64":
        command = [platforms.testbed(platform) / "run", *command]
    return subprocess.run(command, env={**os.environ, **variables}).returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platforms", nargs="+", required=True)
    parser.add_argument("--tests", nargs="*", help="in place of each platform's own list")
    arguments = parser.parse_args()
    testable = [each for each in arguments.platforms if each in MODULES]
    failed = [each for each in testable if not passes_on(each, arguments.tests)]
    return f"Tests failed on {', '.join(failed)}" if failed else None


if __name__ == "__main__":
    sys.exit(main())
