import json
import re

from precompiling import mapped_methods, precompile
from support import ROOT, dotnet_root, framework, ilk, round_trip

# The value of the DebuggableAttribute of a Debug build, after its size.
DEBUG_BUILD = bytes.fromhex("08 0100 07010000 0000")
RECOMPILED = ["System.Linq", "System.Text.Json", "System.Net.Sockets", "System.Private.Xml"]


def report_on(image, *flags):
    result = ilk("ngen", "display", "--json", image, *flags, status=None)
    return json.loads(result.stdout) if result.returncode == 0 else {"error": result.stderr}


def codes(report):
    return report["methods"] + report["instantiations"]


def faults_of_listings(image, report):
    """Every call through a cell must be named, and every byte must be an instruction's."""
    for name in ("..ctor(", ".ToString(", ".MoveNext("):
        if not any(name in code["name"] for code in codes(report)):
            continue
        listed = report_on(image, "--method", name[1:-1])
        yield from [listed["error"]] if "error" in listed else []
        for code in codes(listed) if "error" not in listed else []:
            for line in (line for run in code["runs"] for line in run["machine"]):
                if re.search(r"^db |^call \[0x\w+\]$|; .*(\?$|import of kind)", line["text"]):
                    yield f"{code['name']}: {line['text']}"


def faults_of(image, report):
    expected = "debuggable" if DEBUG_BUILD in image.read_bytes() else "optimised"
    if report["code"] not in (expected, "unknown"):
        yield f"its code is said to be {report['code']}, against its DebuggableAttribute"
    for code in codes(report):
        if re.search(r"\?|\]0x", code["name"]):
            yield f"{code['name']} is not fully named"
    if report["target"].endswith("-x64"):
        yield from faults_of_listings(image, report)


def check_installed(root):
    failures, images, methods, unknown = [], 0, 0, 0
    for image in sorted(root.rglob("*.dll")):
        if b"RTR\0" not in image.read_bytes():
            continue
        report = report_on(image)
        if "error" in report:
            failures.append(report["error"])
        elif report["kind"] != "IL":
            images += 1
            methods += len(codes(report))
            unknown += report["code"] == "unknown"
            failures += [f"{image}: {fault}" for fault in faults_of(image, report)]
    print(f"{root}: {images} images, {methods} methods, {unknown} images of unknown kind")
    return failures if images else [f"{root} has no precompiled image"]


def check_recompiled(work):
    failures, methods = [], 0
    for name in RECOMPILED:
        assembly = round_trip(framework() / f"{name}.dll", work / name)
        for flag, kind in {"-O": "optimised", "--Od": "debuggable"}.items():
            image = precompile(assembly, work / kind / assembly.name, flag, "--map")
            report = report_on(image)
            methods += len(codes(report))
            places = {(code["rva"], code["size"]) for code in codes(report)}
            if report["code"] != kind or places != mapped_methods(image).keys():
                failures.append(f"{name}, compiled with {flag}, differs from its map or its kind")
    print(f"{methods} methods compared with crossgen2's maps")
    return failures


def sweep(work):
    """Every precompiled image of the installed .NET is read, and large ones agree with maps."""
    roots = [dotnet_root(), *sorted(ROOT.glob("build/runtimes/*/lib/dotnet"))]
    return [failure for root in roots for failure in check_installed(root)] + check_recompiled(work)
