"""`ilk ngen display` on what the real crossgen2 makes, and single-file apps in it and in `dis`."""

import json
import random
import re
import shutil
import struct

from precompiling import major_of, mapped_methods, precompile, section_of
from support import (
    ILDASM,
    PROGRAMS,
    TestCase,
    compile_program,
    dotnet,
    ilk,
    older_runtime,
    round_trip,
    run,
    sdk,
)

SOURCES = PROGRAMS / "images"
APPHOST = sdk() / "AppHostTemplate" / "apphost"
CONFIG = "App.runtimeconfig.json"
MAIN = "Program.Main(string[])"
TRIPLE = "Library.Tools.Triple(int32)"
SECTIONS = {"functions": 102, "methods": 103, "debug": 105, "instances": 109, "inlining": 119}


def display(image, *flags, **options):
    return ilk("ngen", "display", image, *flags, **options)


def report_on(image, *flags):
    return json.loads(display(image, "--json", *flags).stdout)


def codes(report):
    return report["methods"] + report["instantiations"]


def names(methods):
    return {method["name"] for method in methods}


def inlined(report):
    return {(each["name"], into["name"]) for each in report["inlined"] for into in each["into"]}


def lines(method, kind):
    return [line for each in method["runs"] for line in each[kind]]


def comments(method):
    return [
        line["text"].partition("; ")[2] for line in lines(method, "machine") if ";" in line["text"]
    ]


def build(folder, runtime=None):
    settings = {"optimize": True, "runtime": runtime}
    library = folder / "Library.dll"
    compile_program(library, SOURCES / "Library.cs", target="library", **settings)
    app = compile_program(
        folder / "App.dll", SOURCES / "App.cs", flags=[f"-r:{library}"], **settings
    )
    return app, library


class Display(TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.app, cls.library = build(cls.shared / "il")
        cls.optimised = precompile(cls.app, cls.shared / "optimised" / "App.dll", "-O", "--map")
        cls.composite = cls.shared / "composite" / "App.r2r.dll"
        precompile(cls.app, cls.composite, cls.library, "--composite", "-O", "--map")

    def compiled(self, *flags):
        return precompile(self.app, self.folder / "App.dll", *flags)

    def assert_agrees_with_map(self, image):
        """The map spells `[App]Box<T>..ctor` as `App_Box_1<...>___ctor`, and numbers overloads."""
        expected = mapped_methods(image)
        found = {(code["rva"], code["size"]): code for code in codes(report_on(image))}
        self.assertGreater(len(expected), 10)
        self.assertEqual(found.keys(), expected.keys())
        for place, code in found.items():
            words = re.findall(r"[A-Za-z]+", code["name"].partition("(")[0])
            self.assertRegex(expected[place], ".*".join(words))

    def test_header(self):
        text = display(self.optimised).stdout
        self.assertRegex(text, rf"Version: +\d+\.\d+, for \.NET {major_of()}\n")
        self.assertRegex(text, rf"Target: +linux-x64\n +Compiler: +Crossgen2 {major_of()}\.")
        self.assertRegex(text, r"Code: +optimised\n +Flags: +platform-neutral-source, ")
        self.assertNotIn("Warning", text)

    def test_methods_agree_with_the_map(self):
        self.assert_agrees_with_map(self.optimised)
        report = report_on(self.optimised)
        self.assertLessEqual(
            {MAIN, "Program.Add(int32, int32)", "Program.Add(int64, int64)"},
            names(report["methods"]),
        )
        self.assertLessEqual(
            {"Box<Point>.Put(T)", "Box<__Canon>.Put(T)", "Program.First<Point>(T[])"},
            names(report["instantiations"]),
        )

    def test_methods_left_to_the_jit_and_inlined(self):
        text = display(self.optimised).stdout
        self.assertIn(
            "Left to the JIT: 2\n"
            "  Box<T>.NeverCalled<U>(U): generic, with no instantiation\n"
            "  Program.Hot(int32): marked AggressiveOptimization\n",
            text,
        )
        self.assertIn("  Program.Twice(int32)\n    into Program.Add(int32, int32)\n", text)
        self.assertNotIn("Area", text)
        self.assertNotIn("Triple", text)

    def test_debuggable_code_is_told_by_itself_and_not_by_the_attribute(self):
        report = report_on(self.compiled("--Od"), "--method", "Guarded")
        self.assertEqual(report["code"], "debuggable")
        (method,) = report["methods"]
        (parsing,) = [each for each in method["runs"] if each.get("ilOffset") == 0]
        self.assertIn("System.Int32::Parse(string)", parsing["il"][1]["text"])
        self.assertEqual(comments({"runs": [parsing]}), ["System.Int32.Parse"])

    def test_code_that_leaves_no_trace_of_its_kind(self):
        image = precompile(self.library, self.folder / "Library.dll", "--Od")
        self.assertEqual(report_on(image)["code"], "unknown")

    def test_machine_code_beside_its_il(self):
        (method,) = report_on(self.optimised, "--method", "Program::Guarded")["methods"]
        machine = lines(method, "machine")
        self.assertEqual(sum(line["size"] for line in machine), method["size"])
        il = re.findall(r"IL_\w+:.*", ilk("dis", self.app, "--method", "Guarded").stdout)
        self.assertEqual(
            sorted({line["text"].split()[0] for line in lines(method, "il")}),
            [line.split()[0] for line in il],
        )
        self.assertRegex(
            display(self.optimised, "--method", "Guarded").stdout,
            r'ldstr +"not a number"\n.*WriteLine\(string\)\n'
            r' +0x\w+ <\+\d+>: +mov .*  ; "not a number"\n(.*\n)?.*call .*  ; System.Console.Write',
        )

    def test_targets_are_named(self):
        (main,) = report_on(self.optimised, "--method", "Main")["methods"]
        expected = {
            "new Box<string>",
            "Program.Add",
            "Box<Point>.Put",
            "Library.Tools.Apart<Point>",
            "dictionary of Program.First<string>",
            "virtual System.Collections.Generic.List<Point>.Add",
        }
        self.assertEqual(expected - set(comments(main)), set())
        (shared,) = report_on(self.optimised, "--method", "Box<__Canon>.Wrap")["instantiations"]
        self.assertEqual(comments(shared)[:2], ["generic lookup of type !0[]", "helper NewArray"])

    def test_choosing_methods(self):
        for name, count in {"Add": 2, "Add(int64,int64)": 1, "Box.Put": 2, "Box::.ctor": 2}.items():
            self.assertEqual(len(codes(report_on(self.optimised, "--method", name))), count, name)
        self.assertIn("AggressiveOptimization", display(self.optimised, "--method", "Hot").stdout)
        result = display(self.optimised, "--method", "dd", status=1)
        self.assertIn("no method with code or IL has the name dd", result.stderr)

    def test_cold_parts(self):
        image = self.compiled("-O", "--hot-cold-splitting", "--map")
        self.assert_agrees_with_map(image)
        (method,) = report_on(image, "--method", "Digit")["methods"]
        cold = [line for line in lines(method, "machine") if line.get("cold")]
        self.assertEqual(sum(line["size"] for line in cold), method["cold"]["size"])
        self.assertIn("helper Throw", " ".join(line["text"] for line in cold))
        self.assertRegex(comments(method)[0], r"^Program.Digit \(cold part\)")

    def test_code_taken_from_other_assemblies(self):
        image = self.compiled("-O", "--opt-cross-module", "*", "--non-local-generics-module", "App")
        report = report_on(image)
        self.assertIn((TRIPLE, MAIN), inlined(report))
        homes = {each["name"]: each["assembly"] for each in report["inlined"]}
        self.assertEqual(homes[TRIPLE], "Library")
        self.assertEqual(homes["System.Int32.Parse(string)"], "System.Private.CoreLib")
        (add,) = report_on(image, "--method", "List<Point>.Add")["instantiations"]
        self.assertIn("::_version", " ".join(line["text"] for line in lines(add, "il")))

    def test_a_larger_version_bubble(self):
        image = self.compiled("-O", "--inputbubble", "--inputbubbleref", self.library)
        self.assertIn(("[Library]0x06000001", MAIN), inlined(report_on(image)))
        self.assertIn((TRIPLE, MAIN), inlined(report_on(image, "-r", self.library)))

    def test_composite_and_its_components(self):
        self.assert_agrees_with_map(self.composite)
        whole = report_on(self.composite)
        self.assertEqual((whole["kind"], whole["components"]), ("composite", ["App", "Library"]))
        self.assertIn(
            f"[Library]{TRIPLE}\n    into [App]{MAIN}\n", display(self.composite).stdout
        )
        part = report_on(self.composite.with_name("Library.dll"))
        self.assertEqual((part["composite"], part["code"]), ("App.r2r.dll", "optimised"))
        own = [code for code in codes(whole) if code["assembly"] == "Library"]
        self.assertEqual((len(own), codes(part)), (3, own))
        self.assertEqual(inlined(part), {(TRIPLE, MAIN)})
        listing = display(self.composite, "--method", "Triple").stdout
        self.assertRegex(listing, r"ldarg.0\n.*ldc.i4.3\n(.*\n)+.*lea eax")
        self.assertIn("composite", ilk("dis", self.composite, status=1).stderr)

    def test_images_of_older_runtimes(self):
        for major in (8, 9):
            with self.subTest(major):
                runtime, _ = older_runtime(self, major)
                app, _ = build(self.folder / str(major), runtime)
                image = app.parent / "out" / "App.dll"
                precompile(app, image, "--Od", "--map", runtime=runtime)
                self.assert_agrees_with_map(image)
                shutil.copy(self.app.with_suffix(".runtimeconfig.json"), image.parent)
                text = display(image, "--method", "Add(int32, int32)").stdout
                self.assertRegex(text, r"Code: +debuggable")
                self.assertRegex(text, r"::Twice\(int32\)\n(.*<\+.*\n)*.*call .*; Program.Twice")
                self.assertIn(f"is for .NET {major}, and the app runs on .NET {major_of()}", text)

    def test_image_for_another_machine(self):
        image = self.compiled("-O", "--map", "--targetos", "windows", "--targetarch", "arm64")
        report = report_on(image)
        self.assertIn("for windows-arm64, so it cannot run on", report["warnings"][0])
        self.assert_agrees_with_map(image)
        (main,) = report_on(image, "--method", "Main")["methods"]
        self.assertLessEqual({"Program.Add", "new Box<string>"}, set(comments(main)))
        code = [line["text"] for line in lines(main, "machine")]
        self.assertRegex(code[0], "^(stp x29, x30|sub sp)")
        self.assertEqual([text for text in code if text.startswith(".")], [])

    def test_image_for_a_processor_whose_code_is_not_shown(self):
        image = self.compiled("-O", "--targetos", "windows", "--targetarch", "x86")
        self.assertIn("is for x86", display(image, "--method", "Add", status=1).stderr)

    def test_il_only_and_other_files(self):
        self.assertIn("IL only, with no precompiled", display(self.app).stdout)
        self.assertEqual(report_on(self.app)["kind"], "IL")
        self.assertIn("no precompiled", display(self.app, "--method", "Add", status=1).stderr)
        self.assertIn("not an assembly", display(SOURCES / "App.cs", status=1).stderr)
        self.assertIn("expected one image", ilk("ngen", "display", status=2).stderr)

    def altered(self, data):
        image = self.folder / "App.dll"
        image.write_bytes(data)
        return image

    def test_unknown_versions(self):
        for major, word in {99: "newer", 5: "older"}.items():
            data = bytearray(self.optimised.read_bytes())
            struct.pack_into("<H", data, data.index(b"RTR\0") + 4, major)
            result = display(self.altered(data), status=1)
            self.assertIn(f"version {major}.0 is {word} than ilk knows", result.stderr)
            self.assertIn("Crossgen2", result.stdout)
            self.assertNotIn("Precompiled methods", result.stdout)

    def test_parts_of_a_composite_that_are_missing_or_stale(self):
        component = shutil.copy(self.composite.with_name("Library.dll"), self.folder)
        self.assertIn("App.r2r.dll, which is not beside it", display(component, status=1).stderr)
        composite = shutil.copy(self.composite, self.folder)
        self.assertIn("the assembly App was not found", display(composite).stdout)

        def rebuild(text):
            return re.sub(r"(?im)^.*mvid.*$", "", text).replace("Triple", "Renamed")

        rebuilt = round_trip(self.library, self.folder / "new", edit=rebuild)
        other = precompile(rebuilt, self.folder / "other" / "App.r2r.dll", "--composite", "-O")
        shutil.copy(other.with_name("Library.dll"), self.folder)
        self.assertIn("made from another build", display(component, status=1).stderr)
        text = display(composite).stdout
        self.assertIn("the assembly Library is from another build", text)
        self.assertNotIn("Renamed", text)

    def test_each_damaged_table_is_named(self):
        for word, number in SECTIONS.items():
            with self.subTest(word):
                data = bytearray(self.optimised.read_bytes())
                row, place = section_of(data, number)
                outside = data[: row + 8] + b"\xff\xff\xff\x7f" + data[row + 12:]
                data[place] = b"\xff" * len(data[place])
                for each in (data, outside):
                    result = display(self.altered(each), "--method", "Main", status=1)
                    self.assertRegex(result.stderr, rf"ReadyToRun .*{word[:6]}.* is damaged")

    def test_random_damage_gives_errors_and_no_crash(self):
        chance = random.Random(1)
        shutil.copytree(self.composite.parent, self.folder / "parts")
        for original in (self.optimised, self.composite):
            whole = original.read_bytes()
            places = [section_of(whole, number)[1] for number in (101, 102, 105, 109, 112, 119)]
            places.append(slice(places[0].start, len(whole)))
            statuses = set()
            for _ in range(100):
                data, place = bytearray(whole), chance.choice(places)
                for _ in range(3):
                    data[chance.randrange(place.start, place.stop)] = chance.randrange(256)
                image = self.folder / "parts" / "Damaged.dll"
                image.write_bytes(data)
                result = display(image, *chance.choice([[], ["--method", "Main"]]), status=None)
                self.assertRegex(result.stderr, r"\A(ilk: error: .*\n)?\Z")
                statuses.add(result.returncode)
            self.assertEqual(statuses, {0, 1})

    def test_control_characters_in_names_are_escaped(self):
        data = self.optimised.read_bytes()
        for name in (b"Guarded", b"Crossgen2", b"Point"):
            data = data.replace(name, b"\x1b" + name[1:-1] + b"\t")
        for flags in ([], ["--method", "Main"]):
            text = display(self.altered(data), *flags).stdout
            self.assertIn("\\033uarde\\t", text)
            self.assertNotRegex(text, "[\x1b\t]")

    def bundle(self, how, *files):
        bundler = self.shared / "bundler" / "Bundle.dll"
        if not bundler.exists():
            model = sdk() / "Microsoft.NET.HostModel.dll"
            compile_program(bundler, SOURCES / "Bundle.cs", flags=[f"-r:{model}"])
            shutil.copy(model, bundler.parent)
        config = self.app.with_suffix(".runtimeconfig.json")
        dotnet(bundler, self.folder / how, how, APPHOST, config, *files)
        return self.folder / how / "App"

    def test_single_file_apps(self):
        for how in ("plain", "compressed"):
            with self.subTest(how):
                app = self.bundle(how, self.optimised, self.library)
                files = {each["name"]: each for each in report_on(app)["files"]}
                self.assertEqual(
                    {name: each["kind"] for name, each in files.items()},
                    {"App.dll": "precompiled", "Library.dll": "IL", CONFIG: "other"},
                )
                self.assertEqual("compressedSize" in files["App.dll"], how == "compressed")
                listing = ilk("dis", app).stdout
                self.assertRegex(listing, rf"{self.library.stat().st_size} .* IL +Library.dll\n")
                self.assertEqual(listing, display(app).stdout)
                self.assertEqual(
                    codes(report_on(app, "--bundled", "App")), codes(report_on(self.optimised))
                )
                shutil.copy(self.library.with_suffix(".pdb"), app.parent)
                self.assertEqual(
                    ilk("dis", app, "--bundled", "Library.dll").stdout,
                    ilk("dis", self.library).stdout,
                )

    def test_composite_in_a_single_file_app(self):
        app = self.bundle("compressed", *self.composite.parent.glob("*.dll"))
        for name in ("App.r2r.dll", "Library.dll"):
            loose = report_on(self.composite.with_name(name))
            self.assertEqual({**report_on(app, "--bundled", name), "file": loose["file"]}, loose)

    def test_mistakes_with_single_file_apps(self):
        app = self.bundle("compressed", self.optimised)
        for arguments, expected in [
            ([app, "--bundled", "Other"], "holds no file named Other"),
            ([app, "--bundled", CONFIG], "not an assembly"),
            ([app, "--method", "Main"], "is a single-file app"),
            ([self.app, "--bundled", "App"], "needs a single-file app"),
            ([APPHOST], "it is an apphost"),
        ]:
            self.assertIn(expected, ilk("dis", *arguments, status=1).stderr)
            self.assertIn(expected, display(*arguments, status=1).stderr)
        self.assertIn("single-file app", run(ILDASM, app, status=1).stderr)
        data = app.read_bytes()
        self.assertIn("is damaged", display(self.altered(data[:-20]), status=1).stderr)
        middle = (APPHOST.stat().st_size + len(data)) // 2
        broken = self.altered(data[:middle] + bytes(500) + data[middle + 500:])
        self.assertRegex(display(broken).stdout, r"damaged +App.dll")
        result = ilk("dis", broken, "--bundled", "App", status=1)
        self.assertIn("cannot be decompressed", result.stderr)
