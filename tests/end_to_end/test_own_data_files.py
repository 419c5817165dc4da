"""Files as people save them."""

import re

from harness import QUICK
from own_data import HEADER, OwnData, grid, rows

LINES = rows("online", grid(5), lambda x: 1.5 - x * x, sem=0.001) + rows("offline", grid(9), lambda x: x - 2 * x * x)
CLEAN = "\n".join([HEADER + ",x", *LINES]) + "\n"


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


VARIANTS = {
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "decimal commas": re.sub(r"(?<=[;-])(\d+)\.", r"\1,", CLEAN.replace(",", ";")),
    "tabs": CLEAN.replace(",", "\t"),
    "quotes": each_line(lambda line: ",".join(f'"{cell}"' for cell in line.split(","))),
    "case and spaces": CLEAN.replace("arm_name", " Arm Name").replace("sem,x", "SEM , X").replace("online", " Online "),
    "column order": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "extra column": each_line(lambda line: line + ",größe"),
    "empty rows and a title": "Results, week 3\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "number forms": CLEAN.replace(",1.5,", ",+1.5,").replace(",0.001,", ",1E-3,"),
    "a second header": "\n".join([HEADER + ",x", *LINES[:3], HEADER + ",x", *reversed(LINES[3:])]),
}

WRONG = [
    (CLEAN.replace(",mean,", ",average,"), ["data.csv:1", "'mean'"]),
    (CLEAN + "a,online,0,f,high,0.1,0.5\n", ["data.csv:16", "'high'"]),
    (CLEAN + "a,live,0,f,1,0.1,0.5\n", ["data.csv:16", "'live'"]),
    (CLEAN + "a,online,0,f,1\n", ["data.csv:16", "ends"]),
    (CLEAN + "a,online,0,f,1,5,0.1,0.5\n", ["data.csv:16", "cells"]),
    (CLEAN + 'a,online,0,f,"1,234",0.1,0.5\n', ["data.csv:16", "comma"]),
    (CLEAN + "at_0.0,online,2,f,1,0.1,0.5\n", ["data.csv:16", "line 2"]),
    (CLEAN + '"a,online,0,f,1,0.1,0.5\n', ["data.csv:16", "quote"]),
    (CLEAN.encode() + b"\xe9,online,0,f,1,0.1,0.5\n", ["data.csv:16", "UTF-8"]),
    (CLEAN + "".join(f"a{i},online,0,f,1,0.1,{i / 4000}\n" for i in range(4000)), ["limit"]),
    (CLEAN + "\n" * (65 << 20), ["limit"]),
]


class Files(OwnData):
    def result(self, text, out):
        self.mtbo("fit", "problem.yaml", self.write("data.csv", text), "--out", out)
        self.assertEqual((self.folder / "data.csv").read_bytes(), text.encode())
        return [self.json(f"{out}/fit.json")[key] for key in ("metrics", "recommendation")]

    def test_variants_give_the_result_of_the_clean_file(self):
        clean = self.result(CLEAN, "clean")
        for name, text in VARIANTS.items():
            with self.subTest(name):
                self.assertEqual(self.result(text, name), clean)

    def test_what_is_wrong_is_named_with_its_line(self):
        for text, pieces in WRONG:
            with self.subTest(pieces):
                self.refused("fit", "problem.yaml", self.write("data.csv", text), "--out", "out", saying=pieces)
                self.assertFalse((self.folder / "out").exists())

    def test_another_fit_never_overwrites_a_result(self):
        self.assertEqual(self.result(CLEAN, "out"), self.result(CLEAN, "out"))
        self.refused("fit", "problem.yaml", self.data(LINES[1:]), "--out", "out", saying="never overwritten")

    def test_a_suggestion_can_be_appended_in_the_files_own_style(self):
        name = "=größe<b>"
        self.problem([name])
        text = VARIANTS["decimal commas"].replace(";x\n", f";{name}\n")
        batch = self.mtbo("suggest", "problem.yaml", self.write("data.csv", text), "--for", "offline", "-n", 2).stdout
        self.assertRegex(batch, f";'{name}\n2_0;offline;2;f;;;")
        self.result(text + batch.replace(";;;", ";0,5;0,1;"), "out")
        self.assertEqual(self.json("out/fit.json")["metrics"]["f"]["num_offline"], 11)
        self.assertNotIn("<b>", self.text("out/report.html"))

    def test_without_data_the_design_fills_the_space(self):
        self.assertEqual(sorted(int(8 * x) for x in self.suggest([], 8)), list(range(8)))

    def test_one_run_of_a_study_is_picked_by_where(self):
        self.study(QUICK, "study")
        command = ["fit", "study/problems/hartmann6.yaml", "study/observations.csv", "--out", "out"]
        self.refused(*command, saying="--where")
        self.mtbo(*command, "--where", "method=mtbo", "--where", "seed=1")
        self.assertEqual({metric["num_online"] for metric in self.json("out/fit.json")["metrics"].values()}, {15})
