"""Whole simulations from the command line, beside ASReview's with the same priors."""

from common import SCRATCH, TARTUI, arguments, measure, read_rows, report

given = arguments(__doc__, asreview=True)
priors = {row["dataset"]: row for row in read_rows(given.data / "screening_baseline.csv")}
for name in ("Cohen_ADHD", "Nagtegaal_2019", "Wallace_proton_beam"):
    source = given.data / "screening" / f"{name}.csv"
    ids = [row["id"] for row in read_rows(source)]
    first, second = priors[name]["prior_relevant"], priors[name]["prior_irrelevant"]
    peer_seconds, peer_memory, _ = measure(
        given.asreview / "bin" / "asreview", "simulate", source, "-o", SCRATCH / f"{name}.asreview",
        "--prior-idx", ids.index(first), ids.index(second),
    )  # fmt: skip
    command = [*TARTUI, "simulate", "review", source, "--prior", first, "--prior", second, "--json"]
    for batches, flags in (("default batches", []), ("batches of 1", ["--batch", 1])):
        seconds, memory, _ = measure(*command, *flags)
        report(f"{name}, {batches}", seconds, peer_seconds, "s")
    report(f"{name}, peak memory", memory, peer_memory, "MB")
