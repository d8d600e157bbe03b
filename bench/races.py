"""The command lines of each race."""

import os
from collections.abc import Callable
from pathlib import Path

import peers
from inputs import assemblies
from measuring import Command
from racing import Contender, Race
from support import ILASM, ILDASM, ILK, run
from sweeps import microsoft

CORES = len(os.sched_getaffinity(0))
THREAD_COUNTS = sorted({1, CORES})


def on_one_and_on_all(name: str, *commands: Command) -> list[Contender]:
    return [Contender(name, commands, threads, is_ours=True) for threads in THREAD_COUNTS]


class Races:
    """Those for one assembly or one folder. `work` is a folder for their files."""

    def __init__(self, source: Path, work: Path) -> None:
        self.source, self.work = source, work
        self.assemblies = assemblies(source)
        self.out = work / "out"
        self.their_texts = [self.text_of(each, work / "theirs") for each in self.assemblies]

    @staticmethod
    def text_of(assembly: Path, folder: Path) -> Path:
        """Microsoft's ildasm writes resources beside the text, so each has its own folder."""
        return folder / assembly.stem / f"{assembly.stem}.il"

    def place(self, folder: Path, extension: str) -> Path:
        """What ilk is given for the source's result in a folder."""
        return folder if self.source.is_dir() else folder / f"{self.source.stem}{extension}"

    def dis(self, folder: Path) -> Command:
        return [ILK, "dis", self.source, "-o", self.place(folder, ".il")]

    def asm(self, folder: Path) -> Command:
        return [ILK, "asm", self.place(folder, ".il"), "-o", self.place(self.out, ".dll")]

    def ildasm_flags(self, assembly: Path, folder: Path | None = None) -> Command:
        return ["-utf8", f"-out={self.text_of(assembly, folder or self.out)}", assembly]

    def ilasm_flags(self, assembly: Path) -> Command:
        text = self.text_of(assembly, self.work / "theirs")
        return ["-dll", "-quiet", f"-output={self.out / assembly.name}", text]

    def for_each(self, program: Path, flags: Callable[[Path], Command], lanes: int = 1) -> Command:
        """One command that runs a program for each assembly, `lanes` of them at a time."""
        calls = [flags(each) for each in self.assemblies]
        if len(calls) == 1:
            return [program, *calls[0]]
        words = self.work / f"{program.name}.arguments"
        words.write_text("".join(f"{word}\0" for call in calls for word in call))
        return ["xargs", "-0", "-a", words, f"-n{len(calls[0])}", f"-P{lanes}", program]

    def pair(self, name: str, ours: Path, flags: Callable[[Path], Command]) -> list[Contender]:
        """Microsoft's tool and ours. Theirs can use more cores only for several files."""
        title, theirs = f"Microsoft's `{ours.name}`", peers.microsoft_tool(name)
        return [
            Contender(title, [self.for_each(theirs, flags, lanes)], lanes)
            for lanes in (THREAD_COUNTS if self.assemblies[1:] else [1])
        ] + on_one_and_on_all(f"Our `{ours.name}`", self.for_each(ours, flags))

    def copy(self) -> Contender:
        command: Command = ["cp", "--reflink=never", *self.their_texts, self.out]
        return Contender("A copy of Microsoft's text", [command])

    def write_texts(self) -> tuple[int, int]:
        """Writes what the assemblers read, and gives the bytes of Microsoft's text and of ilk's."""
        for assembly, text in zip(self.assemblies, self.their_texts):
            text.parent.mkdir(parents=True)
            run(peers.microsoft_tool("ILDAsm"), *self.ildasm_flags(assembly, self.work / "theirs"))
            microsoft.repair(text)
        (self.work / "ours").mkdir()
        run(*self.dis(self.work / "ours"))
        os.sync()
        theirs, ours = self.their_texts, (self.work / "ours").glob("*.il")
        return sum(t.stat().st_size for t in theirs), sum(t.stat().st_size for t in ours)

    def to_text(self) -> Race:
        ilspycmd: Command = [*peers.ilspycmd(), "-il", "-o", self.out, *self.assemblies]
        contenders = [
            *self.pair("ILDAsm", ILDASM, self.ildasm_flags),
            *on_one_and_on_all("`ilk dis`", self.dis(self.out)),
            Contender("`ilspycmd -il`", [ilspycmd]),
            self.copy(),
        ]
        folders = [self.text_of(each, self.out).parent for each in self.assemblies]
        return Race("To text", contenders, [self.out, *folders])

    def from_text(self) -> Race:
        contenders = [
            *self.pair("ILAsm", ILASM, self.ilasm_flags),
            *on_one_and_on_all("`ilk asm`", self.asm(self.work / "ours")),
            self.copy(),
        ]
        return Race("From text", contenders, [self.out])

    @staticmethod
    def in_pairs(race: Race) -> Race:
        """Only the first of a race, and ilk's tools on all cores."""
        first, *others = race.contenders
        ours = [each for each in others if each.is_ours and each.threads == CORES]
        return race._replace(contenders=[first, *ours])

    def round_trip(self, cecil: Command) -> Race:
        contenders = [
            Contender("Cecil's read and write", [[*cecil, self.out, *self.assemblies]]),
            *on_one_and_on_all("`ilk dis` and `asm`", self.dis(self.out), self.asm(self.out)),
        ]
        return Race("Round trip", contenders, [self.out])
