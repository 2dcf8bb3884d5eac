"""`tartui simulate`."""

from typer import Typer

from tartui.cli import simulate_compare, simulate_news, simulate_review, simulate_tune

simulate = Typer(no_args_is_help=True, help="Run experiments offline on labelled collections.")
simulate.command()(simulate_review.review)
simulate.command()(simulate_tune.tune)
simulate.command()(simulate_compare.compare)
simulate.command()(simulate_news.classify)
simulate.command()(simulate_news.monitor)
