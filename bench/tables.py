"""Markdown tables, printed a row at a time."""


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1000:.{0 if seconds >= 0.1 else 1}f} ms"


def amount(size: float) -> str:
    if size < 1e5:
        return f"{size / 1e3:.0f} KB"
    return f"{size / 1e6:,.{0 if size >= 1e7 else 1}f} MB"
