"""scripts/check_type_names.py, on pairs of files that do or do not give one name two meanings."""

import subprocess
import sys

from support import ROOT, TestCase

STRUCT = "typedef struct Row {\n    int number;\n} Row;\n"


class TypeNames(TestCase):
    def complaints(self, first, second):
        (self.folder / "a.h").write_text(first)
        (self.folder / "b.c").write_text(second)
        command = [sys.executable, ROOT / "scripts" / "check_type_names.py", self.folder]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 1 if result.stderr else 0)
        return result.stderr

    def test_each_kind_of_definition_clashes(self):
        for other in [
            "typedef struct Row {\n    char *text;\n} Row;\n",
            "struct Row {\n    char *text;\n};\n",
            "typedef struct {\n    char *text;\n} Row;\n",
            "typedef enum Row {\n    FIRST,\n} Row;\n",
            "typedef VECTOR(int) Row;\n",
            "typedef const char *Row;\n",
            "typedef int Row[4];\n",
            "typedef char Row __attribute__((vector_size(16)));\n",
            "typedef void Row(int first,\n                 int second);\n",
            "typedef void (*Row)(void);\n",
        ]:
            with self.subTest(other):
                said = self.complaints(STRUCT, other)
                self.assertEqual(said, "Row names different types, in a.h and b.c\n")

    def test_only_one_files_forms_for_two_systems_may_differ(self):
        for second, status in ("windows/rows.c", 0), ("windows/other.c", 1):
            for name, text in ("linux/rows.c", STRUCT), (second, "typedef int Row;\n"):
                path = self.folder / str(status) / name
                path.parent.mkdir(parents=True)
                path.write_text(text)
            command = [sys.executable, ROOT / "scripts" / "check_type_names.py", path.parents[1]]
            self.assertEqual(subprocess.run(command, capture_output=True).returncode, status)

    def test_a_forward_declaration_a_repeat_and_another_name_do_not(self):
        for other in ["typedef struct Row Row;\n", STRUCT, "typedef VECTOR(Row) Rows;\n"]:
            with self.subTest(other):
                self.assertEqual(self.complaints(STRUCT, other), "")
