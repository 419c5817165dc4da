"""The program in odd surroundings."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import threading

from harness import PROGRAM, SANITIZED, SMALL_WORLD, SOURCE, Case, cap_memory

TINY = "{seeds: 2, scenario: forrester, budget: {rounds: 1}, methods: [sobol]}"
CLIENT = [sys.executable, str(SOURCE / "examples/clients/local_search.py")]


def with_client(command, **more):
    return json.dumps(
        {"seeds": 2, "scenario": "forrester", "methods": [{"name": "external", "command": command, **more}]}
    )


class Process(Case):
    def run_with(self, config, out="out", *more, status=0, before=None, **variables):
        arguments = ["run", self.write("study.yaml", config), "--out", out, *more]
        return self.mtbo(*arguments, status=status, env=os.environ | variables, preexec_fn=before, timeout=300)

    def test_a_locale_that_is_not_generated(self):
        # Whatever its version, this gnuplot dies of such a locale, as 6.0 does.
        script = f'#!/bin/sh\n[ -z "$(locale 2>&1 >/dev/null)" ] && exec "{shutil.which("gnuplot")}" "$@"\n'
        self.write("gnuplot", script)
        (self.folder / "gnuplot").chmod(0o755)
        self.run_with(with_client(CLIENT), LC_ALL="xx_YY.UTF-8", PATH=f"{self.folder}:{os.environ['PATH']}")
        self.assertTrue(list(self.folder.glob("out/figures/*.svg")))

    def test_the_settings_of_openmp_confine_nothing(self):
        def estimate(**variables):
            return self.run_with(TINY, "out", "--dry-run", **variables).stdout

        self.assertEqual(estimate(OMP_PROC_BIND="true", OMP_PLACES="cores"), estimate())

    def test_more_threads_than_memory_allows(self):
        said = self.run_with(TINY, "out", "--threads", 1024, "--no-report", before=cap_memory).stderr
        self.assertTrue(SANITIZED or "in place of 1024" in said, said)

    def test_a_flag_is_no_value(self):
        self.refused("run", "hartmann6", "--out", "--dry-run", saying="--out needs a value")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_outputs_are_written_through(self):
        self.study(TINY, "out")
        (self.folder / "link").symlink_to("target")
        os.mkfifo(self.folder / "pipe")
        piped = []
        reader = threading.Thread(target=lambda: piped.append(self.text("pipe")), daemon=True)
        reader.start()
        done = self.mtbo("compare", "out", "out", "--json", "link", "--junit", "pipe", "--markdown", "/dev/stdout")
        reader.join(300)
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertEqual(self.json("target")["verdict"], "pass")
        self.assertIn("<testsuites>", piped[0])
        self.assertIn("Verdict: pass\n### mtbo compare", done.stdout)

    def test_an_internal_error_is_no_bad_input(self):
        if SANITIZED:
            self.skipTest("a sanitizer cannot run under a cap on memory")
        config = "{study: bias, seeds: 1, scenario: {users: 20000}}"
        done = self.run_with(
            config,
            "out",
            "--threads",
            1,
            status=70,
            before=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 25,) * 2),
        )
        self.assertIn("internal error", done.stderr)

    def test_another_mpi_launcher_is_refused_unless_its_tasks_are_shards(self):
        for name in ("PMI_SIZE", "SLURM_STEP_NUM_TASKS"):
            self.assertIn("--shard", self.run_with(TINY, status=2, **{name: "4"}).stderr)
            self.run_with(TINY, name, "--shard", "1/4", **{name: "4"})
        self.mtbo("list", env=os.environ | {"OMPI_COMM_WORLD_SIZE": "2"})

    def test_an_ignored_sigchld(self):
        self.run_with(with_client(CLIENT), before=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))

    def test_a_childs_escape_codes_do_not_reach_the_terminal(self):
        done = self.run_with(with_client(["sh", "-c", r"printf 'red \033[31m\007' >&2"]), status=4)
        self.assertIn("red", done.stderr)
        self.assertNotRegex(done.stderr + done.stdout, "[\x1b\x07]")

    def test_suspended_time_is_not_charged_to_the_timeout(self):
        script = f"kill -STOP $PPID; sleep 5; kill -CONT $PPID; sleep 0.5; exec {' '.join(CLIENT)}"
        self.run_with(with_client(["sh", "-c", script], timeout=4), "out", "--seeds", 1, "--no-report")

    def test_a_slurm_task_can_be_submitted_again(self):
        def task(number, count):
            variables = {"SLURM_ARRAY_TASK_ID": str(number), "SLURM_ARRAY_TASK_COUNT": str(count)}
            variables |= {"SLURM_CPUS_PER_TASK": "1", "PATH": os.path.dirname(PROGRAM) + ":" + os.environ["PATH"]}
            command = ["sh", SOURCE / "examples/slurm_array.sh", self.write("study.yaml", TINY), "out"]
            return subprocess.run(command, cwd=self.folder, env=os.environ | variables, capture_output=True, text=True)

        self.assertIn("Shard 0/2", task(0, 2).stdout)
        self.assertIn("Shard 1/2", task(1, 1).stdout)

    def test_a_key_that_another_overrides_is_warned_of(self):
        config = "scenario: {target_rho2: 0.5, blindness: 0.3}"
        self.assertIn("blindness: has no effect", self.run_with(config, "out", "--dry-run").stderr)

    def test_yaml_merge_keys(self):
        config = "scenarios: [&a {name: forrester, seeds: 3}, {<<: *a, label: again}]"
        self.assertRegex(self.run_with(config, "out", "--dry-run").stdout, r"again +1 +0-2")

    def test_claims_follow_the_settings_of_a_reproduction(self):
        settings = [*SMALL_WORLD, "--set", "scenario.dimensions=20", "--set", "budget.rounds=0", "--seeds", 2]
        done = self.mtbo("reproduce", "--out", "out", "--only", "optimization", *settings)
        self.assertIn("Not tested", done.stdout)
        self.assertEqual({row["claim"].split("_in_")[1] for row in self.rows("out/claims.csv")}, {"20_dimensions"})
