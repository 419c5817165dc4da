import json
import sys
import xml.etree.ElementTree

from harness import Case

BASE = "seeds: 20\nscenario: hartmann6\nmethods: [{name: mtbo, label: 'a<b|c'}]\n"


def relabelled(**method):
    return ["--set", "methods=" + json.dumps([{"label": "a<b|c", **method}])]


class Compare(Case):
    def setUp(self):
        super().setUp()
        self.study(BASE, "base")

    def test_a_worse_method_is_a_regression_and_a_better_one_passes(self):
        self.study(BASE, "worse", *relabelled(name="sobol"))
        self.mtbo("compare", "base", "worse", "--json", "j", "--junit", "x", "--markdown", "m", status=1)
        (cell,) = self.json("j")["cells"]
        self.assertEqual((cell["verdict"], cell["num_pairs"], cell["margin"]), ("regression", 20, 0.1))
        self.assertLess(cell["cpu_ratio"], 1)
        self.assertEqual(
            xml.etree.ElementTree.fromstring(self.text("x")).find(".//testcase[failure]").get("name"), "a<b|c"
        )
        self.assertIn(r"a\<b\|c", self.text("m"))
        self.mtbo("compare", "worse", "base")
        self.mtbo("compare", "base", "base", "--margin", 0)
        self.mtbo("compare", "base", "worse", "--margin", 4)

    def test_too_little_evidence_is_inconclusive(self):
        self.study(BASE, "one", "--seeds", 1)
        self.study(BASE, "other", "--seeds", 1, *relabelled(name="mtbo", method_seed=1))
        self.assertIn("seeds", self.mtbo("compare", "one", "other", status=3).stdout)

    def test_missing_and_failed_runs(self):
        self.study(BASE, "half", "--shard", "0/2")
        self.assertIn("10 runs are missing", self.mtbo("compare", "base", "half", status=4).stdout)
        self.mtbo("compare", "half", "base", status=4)
        self.study(BASE, "broken", *relabelled(name="external", command=[sys.executable, "-c", "pass"]), status=4)
        self.assertIn("20 runs failed", self.mtbo("compare", "base", "broken", status=1).stdout)

    def test_other_conditions_are_refused_by_name(self):
        for number, setting in enumerate(["budget.rounds=1", "scenario.world_seed=1", "scenario.noise_sd=0.2"]):
            self.study(BASE, number, "--seeds", 1, "--set", setting)
            self.refused("compare", "base", number, saying=setting.split("=")[0])
        self.study(BASE, "old", "--seeds", 1)
        manifest = self.json("old/manifest.json")
        del manifest["cells"][0]["settings"]["scenario"]["noise_sd"]
        self.write("old/manifest.json", json.dumps(manifest))
        self.mtbo("compare", "old", "base", status=3)
        manifest["cells"][0]["version"] = 0
        self.write("old/manifest.json", json.dumps(manifest))
        self.refused("compare", "old", "base", saying="version")
