"""Includes point down the layers, with no cycle, and only cli/ touches the process."""

import graphlib
import re
import unittest

from harness import SOURCE

# Each folder with those that it may use directly; it may also use theirs.
BELOW = {
    "engine/numerics": ["engine"],
    "engine/problem": ["engine/numerics"],
    "engine/evidence": ["engine/problem"],
    "engine/model": ["engine/evidence"],
    "engine/decision": ["engine/model"],
    "engine/acquisition": ["engine/decision"],
    "engine/methods": ["engine/acquisition"],
    "engine/diagnostics": ["engine/acquisition"],
    "recsys": ["engine/numerics"],
    "scenarios": ["recsys", "engine/model"],
    "experiments/base": ["engine/numerics"],
    "experiments/bench": ["experiments/base", "scenarios", "engine/methods", "engine/diagnostics"],
    "experiments/store": ["experiments/bench"],
    "experiments/plot": ["experiments/base"],
    "experiments/data": ["experiments/bench"],
    "experiments/study": ["experiments/store", "experiments/advisor"],
    "experiments/advisor": ["experiments/plot", "experiments/data"],
    "experiments/embedding": ["experiments/study", "experiments/advisor"],
    "experiments/cli": ["experiments/study", "experiments/advisor"],
    "engine": [],
}
FILES = {
    str(path.relative_to(SOURCE)): path.read_text()
    for top in ("engine", "recsys", "scenarios", "experiments")
    for path in (SOURCE / top).rglob("*")
    if path.suffix in (".h", ".cpp")
}
PUBLIC = {name.split("/include/")[1]: name for name in FILES if "/include/" in name}
INCLUDES = {
    name: [PUBLIC.get(header, header) for header in re.findall(r'^#include "(.*)"', text, re.MULTILINE)]
    for name, text in FILES.items()
}


def layer_of(name):
    return next(layer for layer in BELOW if name.startswith(layer + "/"))


def usable_by(layer):
    return {layer}.union(*map(usable_by, BELOW[layer]))


class Layers(unittest.TestCase):
    def test_includes_point_down(self):
        graphlib.TopologicalSorter(INCLUDES).prepare()
        for name, headers in INCLUDES.items():
            own = layer_of(name)
            for header in headers:
                self.assertIn(header, FILES)
                self.assertIn(layer_of(header), usable_by(own), f"{name} includes {header}")

    def test_public_headers_need_only_each_other_and_the_standard_library(self):
        for name in PUBLIC.values():
            self.assertLessEqual(set(INCLUDES[name]), set(PUBLIC.values()), name)
            self.assertNotRegex(FILES[name], r"#include <.*[./].*>", name)

    def test_the_bindings_need_only_the_embedding_layer_and_the_public_headers(self):
        for path in (SOURCE / "python/bindings").iterdir():
            headers = re.findall(r'^#include "(?!python/bindings/)(.*)"', path.read_text(), re.MULTILINE)
            while headers:
                if (header := headers.pop()) not in PUBLIC:
                    self.assertRegex(header, "^experiments/embedding/", path.name)
                    headers += re.findall(r'^#include "(.*)"', FILES[header], re.MULTILINE)
        for name, text in FILES.items():
            self.assertNotRegex(text, r"#include <(pybind11|Python)", name)

    def test_vector_types_stay_out_of_the_engines_interfaces(self):
        for name, headers in INCLUDES.items():
            if name.endswith(".h") and "/simd/" not in name and not name.startswith("recsys/"):
                self.assertEqual([header for header in headers if "/simd/" in header], [], name)

    def test_a_kind_of_study_is_known_by_its_row_alone(self):
        for name, headers in INCLUDES.items():
            for header in headers:
                if kind := re.match(r"experiments/study/kinds/\w+/", header):
                    self.assertTrue(name.startswith(kind[0]), f"{name} includes {header}")

    def test_only_the_command_line_touches_the_process(self):
        for name, text in FILES.items():
            # A forked child is a process of its own.
            if not name.startswith("experiments/cli/") and name != "experiments/base/child_process.cpp":
                self.assertNotRegex(text, r"std::c(out|err|log)\b|\b(_?exit|signal|sigaction|setenv|chdir)\(", name)
