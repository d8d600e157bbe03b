from support import ROOT, run


def sweep(work):
    """The platforms that CI leaves out build and link, with warnings as errors."""
    flags = "PORT_FLAGS=-DILK_WERROR=ON -DCMAKE_BUILD_TYPE=Debug"
    result = run("make", "-C", ROOT, "ports", "RID=win-arm64 osx-x64", flags, status=None,
                 merge=True, timeout=None)
    return [result.stdout[-4000:]] if result.returncode else []
