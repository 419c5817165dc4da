"""Tables with the habits of real ones, and proxies that do and do not help."""

import math
import random
import statistics

from own_data import OwnData, rows


def smooth(x, y, z):
    return math.sin(5 * x) + math.cos(4 * y) + z


class Models(OwnData):
    def setUp(self):
        super().setUp()
        self.problem("xyz")
        self.random = random.Random(1)

    def cube(self):
        return [round(self.random.random(), 4) for _ in range(3)]

    def errors(self, draw, truth, proxy, num_online):
        """The fit with the proxy, and the standardized errors with it and without."""

        def noisy(function):
            return lambda *point: function(*point) + self.random.gauss(0, 0.03)

        online = rows("online", [draw() for _ in range(num_online)], noisy(truth), sem="")
        offline = rows("offline", [draw() for _ in range(100)], noisy(proxy), sem="")
        points = [draw() for _ in range(100)]
        values = [truth(*point) for point in points]
        fits = [self.fit(lines, points) for lines in (online + offline, online)]
        return fits[0], *(
            statistics.mean((mean - value) ** 2 for mean, value in zip(fit["means"], values))
            / statistics.variance(values)
            for fit in fits
        )

    def test_a_good_proxy_helps_on_awkward_tables(self):
        def collinear():
            x, _, z = self.cube()
            return [x, round(1 - x, 4), z]

        def on_a_grid():
            return [self.random.choice([0, 0.25, 0.5, 1]), self.random.choice([0, 0.5, 1]), self.random.choice([0, 1])]

        def skewed(*point):
            return math.exp(smooth(*point))

        for name, draw, truth, count in (
            ("grid", on_a_grid, smooth, 10),
            ("collinear", collinear, smooth, 8),
            ("skewed", self.cube, skewed, 12),
        ):
            with self.subTest(name):
                fit, with_proxy, without = self.errors(
                    draw, truth, lambda *point: 3 - 2 * truth(*point) + 0.2 * point[2], count
                )
                self.assertEqual(fit["metrics"]["f"]["simulator"], "helps")
                self.assertLess(fit["metrics"]["f"]["rho_high"], 0)
                self.assertLess(with_proxy, min(0.1, without / 2))

    def test_a_useless_or_rough_proxy_does_no_harm(self):
        proxies = {
            "useless": lambda x, y, z: math.sin(17 * z + 9 * x * y),
            "rough": lambda x, y, z: smooth(x, y, z) + math.sin(41 * x + 29 * y) * math.cos(37 * z),
        }
        for name, proxy in proxies.items():
            with self.subTest(name):
                fit, with_proxy, without = self.errors(self.cube, smooth, proxy, 40)
                if name == "useless" or with_proxy >= without:
                    self.assertIn("The simulator does not help", fit["text"])
                self.assertLess(with_proxy, 1.3 * without + 0.003)

    def test_size_says_when_no_simulation_is_enough(self):
        data = self.data(rows("offline", [self.cube() for _ in range(60)], smooth))
        command = ["size", "problem.yaml", data, "--online-noise"]
        self.assertIn("even with", self.mtbo(*command, 3, "--rho2", 0.2, "--target-mse", 0.001).stdout)
        output = self.mtbo(*command, 0.3, "--rho2", 0.8, "--target-mse", 0.05, "--out", "out").stdout
        table = self.rows("out/size.csv", num_offline=60)
        enough = next(row["num_online"] for row in table if float(row["mse"]) <= 0.05)
        self.assertIn(f"meets the target is {enough}.", output)
        self.assertTrue(all(float(row["bound"]) <= float(row["mse"]) + 1e-9 for row in table))
        self.assertTrue((self.folder / "out/figures/size.pdf").exists())
