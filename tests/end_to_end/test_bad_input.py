import json

from harness import QUICK, SMALL_WORLD, Case

BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12)
)

CONFIGS = [
    ("seeds: [1\n", ["bad.yaml:"]),
    ('methods:\n  - name: sobol\n    label: "open\nseeds: 1\n', ["bad.yaml:", "broken YAML"]),
    ("study: cross_validation\nsweep: {model: [pooled]}\n", ["bad.yaml:2", "cannot be swept"]),
    ("methods: [{name: external, command: [sh, absent.sh]}]\n", ["no script 'absent.sh'"]),
    ("", ["empty"]),
    ("seeds: 3\nsedes: 4\n", ["bad.yaml:2", "did you mean 'seeds'"]),
    ("scenario:\n  name: recommender\n  drfit: 1\n", ["bad.yaml:3", "'drift'"]),
    ("seeds: 3\nseeds: 4\n", ["bad.yaml:2", "duplicate"]),
    ("scenario: {drift: high}\n", ["bad.yaml:1", "number"]),
    ("scenario: {drift: .nan}\n", ["finite"]),
    ("budget: {candidates: 5, online_per_round: 6}\n", ["online_per_round", "candidates"]),
    ("budget: {initial_offline: 3, anchors: 4}\n", ["anchors"]),
    ("sweep: {scenario.drift: []}\n", ["empty"]),
    ("sweep: {}\n", ["empty"]),
    ("methods: [mtbo, mtbo]\n", ["duplicate label"]),
    ("methods: [mtob]\n", ["did you mean 'mtbo'"]),
    ("methods: [{name: external, command: [no-such-program]}]\n", ["no-such-program"]),
    ("#" * (2 << 20), ["limit"]),
    ("a: " + "[" * 5000 + "]" * 5000, ["nest"]),
    (BOMB, ["limit"]),
    ("scenario: {name: gp_sample, dimensions: 1000000}\n", ["limits"]),
    ("scenario: {users: 1000000000}\n", ["limits"]),
    ("scenario: {worlds: 1000}\n", ["megabytes", "limit"]),
    ("budget: {rounds: 1000}\n", ["observations", "limit"]),
    ("seeds: 900000\n", ["runs", "limit"]),
    (f"sweep: {{scenario.world_seed: {list(range(40))}, budget.rounds: {list(range(40))}}}\n", ["limit"]),
]


class BadInput(Case):
    def test_a_bad_config_is_refused_before_any_work(self):
        for text, pieces in CONFIGS:
            with self.subTest(text[:60]):
                self.refused("run", self.write("bad.yaml", text), "--out", "out", saying=pieces)
                self.assertFalse((self.folder / "out").exists())

    def test_bad_usage(self):
        self.refused("run", "absent.yaml", "--out", "out", saying="absent.yaml")
        self.refused("run", "hartmann6", saying="--out")
        self.refused("rnu", saying="did you mean 'run'")
        for flag, value in (("--threads", 100000), ("--shard", "2/2"), ("--seeds", "5-2"), ("--set", "seeds")):
            self.refused("run", "hartmann6", "--out", "out", flag, value, saying=flag)

    def test_a_folder_with_other_files_is_left_alone(self):
        self.write("trace.csv", "mine")
        self.refused("run", "hartmann6", "--out", ".", saying="other files")
        self.refused("run", "hartmann6", "--out", "trace.csv/below", saying="cannot write")
        self.assertEqual(self.text("trace.csv"), "mine")

    def test_a_target_out_of_reach_is_refused_with_the_range(self):
        self.refused(
            "run",
            "bias",
            "--out",
            "out",
            "--set",
            "scenario.target_rho2=0.01",
            *SMALL_WORLD,
            "--set",
            "scenario.strength=0.1",
            saying="reach",
        )
        self.assertFalse((self.folder / "out").exists())

    def test_a_newer_format_is_refused(self):
        self.study(QUICK, "out")
        self.write("out/manifest.json", json.dumps(self.json("out/manifest.json") | {"format_version": 99}))
        for command in (["report", "out"], ["compare", "out", "out"], ["merge", "out", "--out", "merged"]):
            self.refused(*command, saying="newer")
