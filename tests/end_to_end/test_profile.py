"""`mtbo profile` measures what made a log, and a profiled world's own log gives the profile back."""

import csv
import io
import math
import random
import re
import statistics

from harness import SMALL_WORLD, Case

EVENTS = ["click", "like", "comment", "share", "long_view", "hide"]
MEDIANS = [0.5, -3, -5.5, -7, -1.5, -6]
SDS = [0.6, 0.9, 1.3, 1.1, 0.5, 0.8]
# The logits have one common factor, so the correlation of two events is the product of their loadings.
LOADINGS = [0.9, 0.7, -0.6, 0.3, 0.8, -0.4]


def draw_rates(generator, medians=MEDIANS, sds=SDS):
    common = generator.gauss(0, 1)
    normals = [loading * common + math.sqrt(1 - loading**2) * generator.gauss(0, 1) for loading in LOADINGS]
    return [1 / (1 + math.exp(-median - sd * normal)) for median, sd, normal in zip(medians, sds, normals)]


def item_table(count=1500):
    generator = random.Random(1)
    lines = ["item,topic,impressions," + ",".join(EVENTS)]
    for item in range(count):
        shown = generator.randrange(100_000, 900_000)
        counts = [generator.gauss(shown * rate, math.sqrt(shown * rate * (1 - rate))) for rate in draw_rates(generator)]
        lines.append(",".join(map(str, [item, f"t{item % 8}", shown, *(max(0, round(count)) for count in counts)])))
    return "\n".join(lines) + "\n"


def logit_figures(text):
    rows = [row for row in csv.DictReader(io.StringIO(text)) if int(row["impressions"]) >= 20_000]
    logits = [
        [math.log((int(row[event]) + 0.5) / (int(row["impressions"]) - int(row[event]) + 0.5)) for row in rows]
        for event in EVENTS
    ]
    correlations = [statistics.correlation(logits[e], logits[f]) for e in range(6) for f in range(e)]
    return [statistics.median(values) for values in logits], correlations


class Profile(Case):
    def profile(self, text, *more):
        (self.folder / "p.yaml").unlink(missing_ok=True)
        self.said = self.mtbo("profile", self.write("log.csv", text), "--out", "p.yaml", *more).stdout
        return self.text("p.yaml")

    def figure(self, block, event, key):
        return float(
            re.search(rf"^{block}:.*?^  {event}: [^\n]*?\b{key}: ([^,}}]+)", self.text("p.yaml"), re.M | re.S)[1]
        )

    def test_a_table_of_items_gives_the_figures_that_made_it(self):
        self.assertIn("topics: {count: 8, effective: 8,", self.profile(item_table()))
        for e, event in enumerate(EVENTS):
            rate = self.figure("events", event, "rate")
            # The tolerances are about three standard errors.
            self.assertAlmostEqual(math.log(rate / (1 - rate)), MEDIANS[e], delta=0.13)
            self.assertAlmostEqual(self.figure("events", event, "item_sd"), SDS[e], delta=0.08)
            for f in range(e):
                found = self.figure("item_correlations", EVENTS[f], event)
                self.assertAlmostEqual(found, LOADINGS[e] * LOADINGS[f], delta=0.08)
        self.assertIn("no column 'user'", self.said)

    def test_noise_is_taken_out_of_users_with_few_impressions_whose_events_come_together(self):
        generator = random.Random(2)
        lines, counts = ["user,is_click,like"], []
        for user in range(30_000):
            click, like, *_ = draw_rates(generator, [-0.5, -2.5], [1, 1.2])
            # One draw decides both events, so they go together within an impression as well.
            draws = [generator.random() for _ in range(generator.randint(1, 8))]
            lines += [f"u{user},{draw < click},{int(draw < like)}" for draw in draws]
            counts.append(sum(draw < click for draw in draws))
        self.profile("\n".join(lines), "--column", "click=is_click")
        self.assertAlmostEqual(self.figure("events", "click", "user_sd"), 1, delta=0.05)
        self.assertAlmostEqual(self.figure("events", "like", "user_sd"), 1.2, delta=0.08)
        self.assertAlmostEqual(self.figure("user_correlations", "click", "like"), 0.63, delta=0.06)
        wanted = statistics.variance(counts) / statistics.mean(counts)
        self.assertAlmostEqual(self.figure("events", "click", "overdispersion"), wanted, delta=0.01)
        for missing in ("'comment'", "'item'", "'topic'"):
            self.assertIn(missing, self.said)
        self.profile("\n".join(lines[:2000]))
        self.assertIn("not read: 'is_click'", self.said)

    def test_a_profiled_worlds_log_is_like_its_source(self):
        source = item_table()
        self.profile(source)
        log = self.mtbo("log", "--sessions", 10**8, "--by", "item", "--set", "scenario.profile=p.yaml").stdout
        self.assertTrue(log.startswith("item,topic,seconds,impressions," + ",".join(EVENTS) + "\n"))
        for wanted, found, tolerance in zip(logit_figures(source), logit_figures(log), (0.25, 0.1)):
            self.assertLess(max(abs(first - second) for first, second in zip(wanted, found)), tolerance)

    def test_a_log_has_the_sessions_that_were_asked_for_whatever_the_threads(self):
        command = ["log", "suite_2", "--sessions", 700, *SMALL_WORLD]
        log = self.mtbo(*command).stdout
        self.assertEqual(log, self.mtbo(*command, "--threads", 1).stdout)
        self.assertNotEqual(log, self.mtbo(*command, "--seed", 1).stdout)
        rows = list(csv.DictReader(io.StringIO(log)))
        self.assertEqual(list(rows[0]), ["user", "item", "date", *EVENTS])
        self.assertEqual(len({(row["user"], row["date"]) for row in rows}), 700)
        self.refused("log", "hartmann6", "--sessions", 1, saying="only the recommender")

    def test_a_file_as_people_save_it_gives_the_same_profile(self):
        # The file is long enough to be read in several parts.
        table = item_table(12_000)
        clean = self.profile(table)
        header, *rows = table.splitlines()
        messy = ["\ufeffViews by video", "", header.upper(), *rows[::-1][:5000], "", header, *rows[::-1][5000:]]
        self.assertEqual(self.profile("\r\n".join(messy).replace(",", ";")), clean)
        self.assertEqual(self.profile(re.sub(r",t(\d),", r',"t\n\1",', table)), clean)
        self.write("second.csv", "\n".join([header, *rows[100:]]))
        self.assertEqual(self.profile("\n".join([header, *rows[:100]]), "second.csv"), clean)
        self.assertEqual(self.profile(table + "x,t1,5,6,0,0,0,0,0\n"), clean)
        self.assertIn("above the impressions in 1 row, on line 12002", self.said)
        self.profile(table + "x,,500000,6,0,0,0,0,0\n")
        self.assertIn("blank or unknown in 1 row, on line 12002", self.said)
        for row in ("x,t,9,a,0,0,0,0,0", "x,t,9,-1,0,0,0,0,0", "x,t,9,1", "x,t,9.000,0,0,0,0,0,0", "x,t,9,,0,0,0,0,0"):
            self.refused("profile", self.write("bad.csv", table + row), "--out", "bad.yaml", saying="bad.csv:12002:")
        self.assertFalse((self.folder / "bad.yaml").exists())

    def test_an_event_whose_column_is_blank_is_missing(self):
        without = re.sub(r",\w+\n", "\n", item_table(12_000))
        wanted = self.profile(without)
        blank = without.replace("\n", ",\n").replace(",\n", ",hide\n", 1)
        self.assertEqual(self.profile(blank), wanted)
        self.assertIn("the column 'hide' is blank", self.said)
        late = self.write("late.csv", blank + "x,t1,9,0,0,0,0,0,1\n")
        self.refused("profile", late, "--out", "late.yaml", saying="late.csv:12002: 'hide' is blank in all earlier")
        self.refused("profile", self.write("none.csv", "user,click\na,\nb,\n"), "--out", "none.yaml", saying="blank")

    def test_mistakes_are_refused_and_nothing_is_overwritten(self):
        table = self.write("log.csv", item_table(100))
        self.refused("profile", table, "--out", table, saying="never overwritten")
        self.assertEqual(self.text(table), item_table(100))
        self.refused("profile", table, table, "--out", "p.yaml", saying="named twice")
        self.refused("profile", table, "--out", "p.yaml", "--column", "like=liked", saying="'liked'")
        self.refused("profile", table, "--out", "p.yaml", "--column", "likes=like", saying="did you mean 'like'")
        views = self.write("views.csv", item_table(100).replace("impressions", "views"))
        self.refused("profile", views, "--out", "p.yaml", saying="--column impressions=")
        for text, saying in {
            "events:\n  click: {rate: 2}": "p.yaml:2",
            "events: {clicks: {rate: 0.1}}": "did you mean 'click'",
            "item_correlations: {click: {like: 0.9, hide: 0.9}, like: {hide: -0.9}}": "no population",
        }.items():
            self.refused(
                "log", "--sessions", 1, "--set", f"scenario.profile={self.write('p.yaml', text)}", saying=saying
            )

    def test_a_result_folder_knows_a_profile_by_its_contents(self):
        config = "seeds: 1\nscenario: {{name: recommender, profile: {}}}\nmethods: [sobol]"
        for name in ("first.yaml", "moved.yaml"):
            self.study(config.format(self.write(name, "events: {like: {rate: 0.02}}")), "out", *SMALL_WORLD)
        self.study(
            config.format(self.write("moved.yaml", "events: {like: {rate: 0.2}}")), "out", *SMALL_WORLD, status=2
        )
        self.study(config.format("kuairand"), "out", *SMALL_WORLD, status=2)
