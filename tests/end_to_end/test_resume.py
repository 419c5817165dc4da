import os
import resource
import shutil
import signal
import subprocess

from harness import PROGRAM, QUICK, Case

LONG = QUICK.replace("seeds: 4", "seeds: 60")


class Resume(Case):
    def assert_resumes(self, config):
        kept = self.records("out")
        self.study(config, "out")
        self.study(config, "unbroken")
        self.assertEqual(self.tables("out"), self.tables("unbroken"))
        self.assertLessEqual(kept.items(), self.records("out").items())

    def test_after_an_interrupt_and_a_kill(self):
        for number, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
            before = len(self.records("out"))
            process = self.start("run", self.write("study.yaml", LONG), "--out", "out", "--threads", 1)
            self.wait_until(lambda: len(self.records("out")) > before + 2)
            process.send_signal(number)
            self.assertEqual(process.wait(), status)
            self.assertEqual("same command" in process.stderr.read(), number == signal.SIGINT)
        self.assertLess(len(self.records("out")), 120)
        self.assert_resumes(LONG)

    def test_after_a_full_disk(self):
        def cap_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))

        done = self.mtbo("run", self.write("study.yaml", QUICK), "--out", "out", status=4, preexec_fn=cap_files)
        self.assertIn("resume", done.stderr)
        self.assert_resumes(QUICK)

    def test_after_a_truncated_record(self):
        self.study(QUICK, "out")
        whole, kept = self.tables("out"), self.records("out")
        damaged, _ = kept.popitem()
        damaged.write_bytes(damaged.read_bytes()[:500])
        self.study(QUICK, "out")
        self.assertEqual(self.tables("out"), whole)
        self.assertLessEqual(kept.items(), self.records("out").items())

    def test_seeds_and_methods_can_be_added_and_are_never_dropped(self):
        self.study(QUICK, "out", "--seeds", 2, "--set", "methods=[online_only]")
        self.assert_resumes(QUICK)
        self.study(QUICK, "out", "--seeds", 1, "--set", "methods=[mtbo]")
        self.assertEqual(self.tables("out"), self.tables("unbroken"))

    def test_two_processes_share_a_folder(self):
        self.write("study.yaml", LONG)
        processes = [self.start("run", "study.yaml", "--out", "out", "--no-report") for _ in range(2)]
        self.assertEqual([process.wait() for process in processes], [0, 0])
        self.assert_resumes(LONG)

    def test_changed_settings_are_refused(self):
        self.study(QUICK, "out")
        before = self.tables("out")
        self.refused("run", "study.yaml", "--out", "out", "--set", "budget.rounds=1", saying="budget.rounds")
        self.refused("run", "study.yaml", "--out", "out", "--set", "methods.mtbo.kernel=matern52", saying="kernel")
        self.assertEqual(self.tables("out"), before)

    def test_a_rebuilt_program_goes_on_and_merges_if_it_repeats_a_run(self):
        other = shutil.copy(PROGRAM, self.folder / "other")
        with open(other, "ab") as file:
            file.write(b"changed")
        self.study(QUICK, "out", "--seeds", 2)
        kept = self.records("out")
        run = ["run", "study.yaml", "--no-report", "--out"]
        self.assertIn("checks 2/2", self.mtbo(*run, "out", "--seeds", 3, executable=other).stderr)
        self.assertLessEqual(kept.items(), self.records("out").items())
        self.mtbo(*run, "more", "--seeds", "3-3")
        self.assertIn("checks 2/2", self.mtbo("merge", "more", "--out", "out", "--no-report").stderr)
        self.assert_resumes(QUICK)

    def test_shards_merge_to_the_unbroken_bytes(self):
        for shard in range(3):
            self.study(QUICK, f"shard{shard}", "--shard", f"{shard}/3")
        partial = self.mtbo("merge", "shard0", "shard2", "--out", "out", "--no-report", status=4)
        self.assertIn("mtbo: missing seeds 1\n", partial.stderr)
        self.mtbo("merge", "shard1", "--out", "out", "--no-report")
        self.study(QUICK, "unbroken")
        self.assertEqual(self.tables("out"), self.tables("unbroken"))
        self.study(QUICK, "foreign", "--set", "scenario.noise_sd=0.2")
        self.refused("merge", "shard0", "foreign", "--out", "mixed", saying="noise_sd")
        self.assertFalse((self.folder / "mixed").exists())

    def on_two_ranks(self, first, second, *more):
        if not os.environ.get("MTBO_MPIRUN") and not os.environ.get("MTBO_REQUIRE_MPI"):
            self.skipTest("built without MPI")
        # Open MPI refuses root, which a CI container often is, unless told.
        environment = dict(os.environ, OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
        rank = ["-n", "1", PROGRAM, "run", "--out", "out"]
        command = [os.environ["MTBO_MPIRUN"], "--oversubscribe"]
        command += [*rank, self.write("first.yaml", first), ":", *rank, self.write("second.yaml", second), *more]
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)

    def test_two_mpi_ranks_give_the_unbroken_bytes(self):
        done = self.on_two_ranks(LONG, LONG)
        self.assertEqual((done.returncode, done.stdout.count("Report:")), (0, 1), done.stderr)
        self.assert_resumes(LONG)

    def test_ranks_with_other_configs_are_refused(self):
        done = self.on_two_ranks(QUICK, QUICK.replace("rounds: 2", "rounds: 1"))
        self.assertEqual(done.returncode, 2)
        self.assertIn("another config", done.stderr)
        self.assertEqual(self.on_two_ranks(QUICK, QUICK, "--shard", "1/2").returncode, 2)
