"""`ilk diff`, `ilk patch` and `ilk edit`."""

import os
import re
import shutil

import bundles
import compiled_programs
import support
from debugging import debug
from patching import SOURCE, copy_of_shop, shop
from support import PROGRAMS, dotnet, ilk, line_of
from sweeps.judge import tokens_of
from sweeps.patching import NOT_CARRIED

TOTAL = "@@ .method int32 Shop.Cart::Total(class Shop.Item, int32) @@\n"


def diff(old, new, *flags):
    return ilk("diff", *flags, old, new, status=1).stdout


def changed(old, new, *flags):
    listed = diff(old, new, "--stat", *flags)
    return re.findall(r"(?m)^(\w+) +\.\w+ .*?([\w.]+)(?:\(.*)? \|", listed)


class PatchCase(support.TestCase):
    def setUp(self):
        super().setUp()
        self.app = copy_of_shop(self.folder)
        self.file = self.folder / "Fix.ilpatch"

    def patch(self, text, *flags, **options):
        self.file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return ilk("patch", self.app, self.file, *flags, **options)

    def refusal(self, text):
        before = self.app.read_bytes()
        message = self.patch(text, status=1).stderr
        self.assertEqual(self.app.read_bytes(), before)
        return message


class Diff(PatchCase):
    def test_it_exits_as_diff_does(self):
        self.assertEqual(ilk("diff", shop(), self.app).stdout, "")
        self.assertIn("Shop.cs", ilk("diff", shop(), SOURCE, status=2).stderr)
        self.assertRegex(
            diff(shop(), shop("CHEAPER")),
            rf"^ilpatch 1\n--- .*\n\+\+\+ .*\n{re.escape(TOTAL)}"
            r"( .*\n)+- +ldc.i4.1\n\+ +ldc.i4.2\n( .*\n)+$",
        )

    def test_a_lambda_at_the_top_changes_only_its_method(self):
        expected = [("changed", "Check"), ("changed", "First")]
        self.assertEqual(changed(shop(), shop("LAMBDA")), expected)
        headings = re.findall(r"(?m)^@@.*", diff(shop(), shop("LAMBDA")))
        self.assertEqual([each for each in headings if re.search("Sum|Load|Each", each)], [])

    def test_renumbered_labels_and_locals_are_no_change(self):
        self.assertNotRegex(diff(shop(), shop("MOVED")), r"(?m)^-(?!--)")
        self.assertRegex(diff(shop(), shop("MOVED"), "--exact"), r"(?m)^- +stloc")

    def test_the_order_of_fields_is_a_change(self):
        self.assertEqual([word for word, _ in changed(shop(), shop("SWAPPED"))], ["moved"])

    def test_the_api(self):
        ilk("diff", "--api", shop(), shop("MOVED", "LAMBDA"))
        added = changed(shop(), shop("GROWN"), "--api")
        self.assertLessEqual({("added", "Hidden"), ("added", "Changed")}, set(added))
        self.assertNotIn("Private", diff(shop(), shop("GROWN"), "--api"))

    def test_single_file_apps_in_folders(self):
        for side, build in ("a", shop()), ("b", shop("CHEAPER")):
            app = self.folder / side / "App.exe"
            app.parent.mkdir()
            app.write_bytes(bundles.bundle({"Shop.dll": bundles.plain(build.read_bytes())}))
        self.assertEqual(changed(self.folder / "a", self.folder / "b"), [("changed", "Total")])

    def test_folders_and_colour(self):
        shutil.copy(self.app, self.folder / "Other.dll")
        text = diff(self.folder, shop("CHEAPER").parent, "--color", "always")
        self.assertRegex(text, r"# Only on one side: .*Other.dll")
        self.assertRegex(text, r"\x1b\[32m\+ +ldc.i4.2")


class Patch(PatchCase):
    def assert_carries(self, old, new):
        for flags in [], ["--exact"]:
            with self.subTest(new=new.parent.name, flags=flags):
                self.file.write_text(diff(old, new, *flags))
                ilk("patch", old, self.file, "-o", self.folder / new.name)
                ilk("diff", *flags, self.folder / new.name, new)
                if flags:
                    self.assert_no_difference(new, self.folder / new.name, "--ignore", NOT_CARRIED)
                ilk("patch", "--reverse", self.folder / new.name, self.file)
                ilk("diff", *flags, self.folder / new.name, old)

    def test_any_difference_is_carried_and_undone(self):
        self.assert_carries(shop(), shop("LAMBDA", "MOVED", "SWAPPED", "GROWN", resource="new"))
        self.assert_carries(shop("GROWN", resource="old"), shop("MOVED", resource="new"))
        self.assert_carries(shop(), shop(optimize=True))

    def test_other_languages(self):
        for build in compiled_programs.compile_visual_basic, compiled_programs.compile_fsharp:
            old, new = [self.shared / build.__name__ / side / "App.dll" for side in ("a", "b")]
            build(old, optimize=False, pdb="portable")
            build(new, optimize=True, pdb="portable")
            shutil.copytree(old.parent, self.folder, dirs_exist_ok=True)
            self.assert_carries(old, new)

    def test_it_fits_another_version_and_keeps_the_tokens_and_the_pdb(self):
        copy_of_shop(self.folder, "MOVED", "LAMBDA")
        (before,) = tokens_of(self.app)
        self.patch(diff(shop(), shop("CHEAPER")))
        self.assertEqual(dotnet(self.app).stdout, "18 40 atlas 0\n")
        self.assertEqual(tokens_of(self.app), [before])
        place = f"Shop.cs:{line_of(SOURCE, '@stock')}"
        stopped = debug(self.app, f"break {place}", "run", "print total")
        self.assertIn("total = 20", stopped.stdout)

    def test_a_dry_run_and_a_patch_that_is_applied(self):
        text = diff(shop(), shop("CHEAPER", "GROWN"))
        self.assertIn("applies", self.patch(text, "--dry-run").stdout)
        self.assert_same_bytes(shop(), self.app)
        self.patch(text)
        patched = self.app.read_bytes()
        self.assertIn("already applied", self.patch(text).stdout)
        self.assertEqual(self.app.read_bytes(), patched)

    def test_format_1_as_users_save_it(self):
        text = (PROGRAMS / "stored" / "format-1.ilpatch").read_text()
        spaced = re.sub(r"(?m) {4}(.*)$", "\t\\1\u00a0", text)
        for saved in text.encode(), text.replace("\n", "\r\n").encode("utf-16"), spaced.encode():
            copy_of_shop(self.folder)
            self.patch(saved)
            self.assertEqual(dotnet(self.app).stdout, "19 80 atlas 0\n")

    def test_a_branch_to_a_line_of_context(self):
        start = "ilpatch 1\n@@ .method int32 Shop.Cart::Round(int32) @@\n ldarg.0\n"
        self.patch(f"{start}+br end\n ldc.i4.s 10\n div\n ldc.i4.s 10\n mul\n end: ret\n")
        self.assertEqual(dotnet(self.app).stdout, "19 47 atlas 0\n")

    def test_what_does_not_fit_writes_nothing(self):
        start = f"ilpatch 1\n{TOTAL}"
        for text, expected in {
            f"{start}-ldc.i4.7\n+ldc.i4.2\n sub\n": r"(?s)ilpatch:2:1: .*not fit.*now has.*sub",
            f"{start}-ldc.i4.1\n+ldc.i4.2\n": "more than once",
            f"{start}-ldc.i4.1\n sub\n": r"Fix.ilpatch:2:1: .*would be invalid",
            f"{start}-ldc.i4.1\n+ldc.i5\n sub\n": r"Fix.ilpatch:4:1: .*ldc.i5",
            f"{start}+br away\n ldc.i4.1\n sub\n": "has the label away",
            start.replace(", int32", "") + "-sub\n": r"has no .method(?s:.*)It has .*Item, int32",
            f"{start}-ldc.i4.7\n+ldc.i4.0\n": "not fit",
            f"{start}-ldc.i4.7\n-pop\n ret\n": "(?s)not fit.*may be already applied",
            "ilpatch 1\n@@ .field int32 Shop.Cart::x @@\n-.field int32 x\n": "has no .field",
            "ilpatch 2\n": "format 2",
            "--- a\n+++ b\n": "starts with the line",
        }.items():
            self.assertRegex(self.refusal(text), expected)

    def test_a_patch_that_breaks_a_caller_is_refused(self):
        self.app = copy_of_shop(self.folder, "GROWN")
        hunks = re.split(r"(?m)^(?=@@)", diff(shop("GROWN"), shop()))
        (getter,) = [hunk for hunk in hunks if "get_Steps() @@" in hunk]
        self.assertIn("get_Steps", self.refusal(hunks[0] + getter))


class Edit(PatchCase):
    def edit(self, method, script, *flags, **options):
        editor = {**os.environ, "VISUAL": f"sed -i '{script}'", "TMPDIR": str(self.folder)}
        return ilk("edit", self.app, "--method", method, *flags, env=editor, **options)

    def test_the_assembly_the_patch_or_both(self):
        self.edit("Round(int)", "s/mul/add/", "--patch", self.file)
        self.assert_same_bytes(shop(), self.app)
        self.edit("Book.Price", "s/ldc.i4.5/ldc.i4.6/", "--patch", self.file, "-o", self.app)
        self.assertEqual(dotnet(self.app).stdout, "23 40 atlas 0\n")
        self.edit("Load", "/call .*Round/d")
        self.assertEqual(dotnet(self.app).stdout, "23 47 atlas 0\n")
        ilk("patch", shop(), self.file, "-o", self.app)
        self.assertEqual(dotnet(self.app).stdout, "23 14 atlas 0\n")
        self.assertEqual(list(self.folder.glob("ilk-edit-*")), [])
        again = self.edit("Round(int)", "", "--patch", self.file, status=1)
        self.assertIn("already changes", again.stderr)

    def test_a_lambda_is_not_taken_for_one_like_it(self):
        self.edit("Check", "s/ldc.i4.s *10/ldc.i4.s 20/", "--patch", self.file)
        ilk("patch", "--dry-run", shop("MOVED"), self.file)
        refusal = ilk("patch", "--dry-run", shop("LAMBDA"), self.file, status=1).stderr
        self.assertIn("now has other lambdas", refusal)

    def test_a_method_that_is_added_can_be_undone(self):
        addition = "$a .method static void More() { ret }"
        self.edit("Hidden", addition, "--patch", self.file, "-o", self.app)
        ilk("find", "Cart.More", self.app)
        ilk("patch", "--reverse", self.app, self.file)
        ilk("diff", shop(), self.app)

    def test_a_faulty_edit_is_kept(self):
        self.assertIn("nothing has changed", self.edit("Total", "").stderr)
        result = self.edit("Round(int)", "/mul/d", "--patch", self.file, status=1)
        (kept,) = self.folder.glob("ilk-edit-*")
        self.assertRegex(result.stderr, rf"would be invalid(?s:.*)kept in {kept}")
        self.assertNotIn("mul", (kept / "Shop.il").read_text())
        self.assertFalse(self.file.exists())
        self.assert_same_bytes(shop(), self.app)
