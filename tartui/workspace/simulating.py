"""Experiments on labelled files, from reading them to the results that `--json` prints.

Each imports its own modules when it is called, as a short simulation would notice the others'.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import Tell
from tartui.model.watching import OnStep, unwatched
from tartui.rankers.registry import with_parameters
from tartui.simulate import summary
from tartui.simulate.dataset import Dataset, load_datasets
from tartui.simulate.grid import Grid, Run, run_grid
from tartui.simulate.news import Question, questions
from tartui.simulate.reports.files import check_output, save_results
from tartui.simulate.summary import Results


@dataclass(frozen=True)
class Experiments:
    """Each checks what it is asked before it reads the files. `labels` lists the relevant."""

    paths: Sequence[Path]
    reading: ReadOptions
    labels: Path | None = None
    jobs: int = 1
    scheduler: str | None = None
    on_step: OnStep = unwatched
    tell: Tell = lambda message: None

    def runs(self, grid: Grid) -> list[Run]:
        return self._run(self._read(self.reading), grid)

    def review(self, grid: Grid, tested_metric: str, outputs: Sequence[Path]) -> Results:
        for path in outputs:
            check_output(path, [*self.paths, *filter(None, [self.labels])])
        datasets = self._read(self.reading)
        runs = self._run(datasets, grid)
        self.on_step("Summarising", 0, 0)
        results = {
            "runs": runs,
            "summary": summary.summarise(runs),
            "comparisons": summary.compare_rankers(runs, tested_metric),
            "stopping": summary.summarise_stops(runs),
            "methods": [],
        }
        if grid.query:
            from tartui.simulate.methods import compare_methods

            for dataset in datasets:
                results["methods"] += compare_methods(dataset, grid.query, grid.seeds[0])
        for path in outputs:
            save_results(results, path)
            self.tell(f"Wrote {path}")
        return results

    def tune(
        self, rankers: Sequence[str], grids: Sequence[str], folds: int, unlabelled: float, seed: int
    ) -> Results:
        from tartui.simulate import tune

        validation = tune.CrossValidation("", folds, unlabelled, seed)
        points, datasets = tune.candidates_of(rankers, grids), self._read(self.reading)
        on_progress = partial(self.on_step, "Tuning")
        searches = tune.tune(datasets, points, validation, self.jobs, self.scheduler, on_progress)
        return {"searches": searches}

    def compare(self, column: str | None, measures: Sequence[str], basis: int | str) -> Results:
        from tartui.compare.measures import MEASURES, measure_named
        from tartui.simulate import compare

        measures = measures or list(MEASURES)
        for name in measures:
            measure_named(name)
        datasets = self._read(self.reading)
        truths = [compare.true_matches(dataset, column, self.tell) for dataset in datasets]
        results = []
        for done, (dataset, truth) in enumerate(zip(datasets, truths, strict=True)):
            self.on_step("Comparing", done, len(datasets))
            results += compare.evaluate(dataset, truth, measures, basis)
        return {"results": results}

    def classify(
        self,
        rankers: Sequence[str],
        far: Sequence[str],
        queries: Sequence[str],
        percents: Sequence[int],
        splits: int,
    ) -> Results:
        from tartui.simulate import classify

        rankers = with_parameters(rankers or classify.CLASSIFIERS)
        percents = sorted(set(percents or classify.PERCENTS))
        dataset, asked = self._news(far, queries)
        if "keywords" in rankers and not all(question.phrases for question in asked):
            if rankers == ["keywords"]:
                raise TartuiError("keywords needs its phrases: give --query")
            self.tell("keywords is left out: give its phrases with --query")
            rankers.remove("keywords")
        runs, total = [], len(asked) * len(rankers) * len(percents) * splits
        self.on_step("Classifying", 0, total)
        for question in asked:
            for run in classify.classify(dataset, question, rankers, percents, splits, self.jobs):
                runs.append(run)
                self.on_step("Classifying", len(runs), total)
        return {"runs": runs, "summary": classify.summarise(runs)}

    def monitor(
        self,
        rankers: Sequence[str],
        far: Sequence[str],
        queries: Sequence[str],
        top: int,
        examples: int | None,
    ) -> Results:
        from tartui.simulate import monitor

        rankers = with_parameters(rankers or monitor.RANKERS)
        dataset, asked = self._news(far, queries)
        if examples is None:
            examples = 0 if queries else monitor.EXAMPLES
        if not queries:  # a topic's name is no query here
            asked = [replace(question, phrases="") for question in asked]
        on_progress = partial(self.on_step, "Days")
        days = monitor.monitor(dataset, asked, rankers, top, examples, on_progress, self.jobs)
        tests = monitor.paired_tests(days)
        return {"days": days, "summary": monitor.summarise(days), "tests": tests}

    def _read(self, reading: ReadOptions) -> list[Dataset]:
        return load_datasets(self.paths, reading, self.labels, self.tell, self.jobs, self.on_step)

    def _run(self, datasets: Sequence[Dataset], grid: Grid) -> list[Run]:
        self.on_step("Simulating", 0, 0)
        on_progress = partial(self.on_step, "Simulating")
        return run_grid(datasets, grid, self.jobs, self.scheduler, on_progress, self.tell)

    def _news(self, far: Sequence[str], queries: Sequence[str]) -> tuple[Dataset, list[Question]]:
        """Each value that the reading options call relevant is a topic of its own."""
        topics, column = self.reading.relevant, self.reading.label_column
        plain = replace(self.reading, relevant=(), label_column=None) if topics else self.reading
        (dataset,) = self._read(plain)
        return dataset, questions(dataset, topics, column, far, queries)
