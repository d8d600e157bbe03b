from support import dotnet_root
from sweeps.trees import check_tree


def sweep(work):
    """Every assembly of the installed .NET comes back from text with nothing lost."""
    return check_tree(dotnet_root(), work)
