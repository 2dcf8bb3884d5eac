"""The works that the paragraph may cite, and the methods that each one stands for."""

from typing import NamedTuple


class Work(NamedTuple):
    mark: str  # as the text cites it
    reference: str


PRISMA = Work(
    "Page et al. 2021",
    "Page MJ, McKenzie JE, Bossuyt PM, et al. The PRISMA 2020 statement: an updated guideline for "
    "reporting systematic reviews. BMJ. 2021;372:n71. doi:10.1136/bmj.n71",
)
KAPPA = Work(
    "Cohen 1960",
    "Cohen J. A coefficient of agreement for nominal scales. Educational and Psychological "
    "Measurement. 1960;20(1):37–46. doi:10.1177/001316446002000104",
)
ACTIVE_LEARNING = Work(
    "Cormack and Grossman 2014",
    "Cormack GV, Grossman MR. Evaluation of machine-learning protocols for technology-assisted "
    "review in electronic discovery. Proceedings of SIGIR. 2014:153–162. "
    "doi:10.1145/2600428.2609601",
)
_KNEE = Work(
    "Cormack and Grossman 2016, SIGIR",
    "Cormack GV, Grossman MR. Engineering quality and reliability in technology-assisted review. "
    "Proceedings of SIGIR. 2016:75–84. doi:10.1145/2911451.2911510",
)
_SCAL = Work(
    "Cormack and Grossman 2016, CIKM",
    "Cormack GV, Grossman MR. Scalability of continuous active learning for reliable high-recall "
    "text classification. Proceedings of CIKM. 2016:1039–1048. doi:10.1145/2983323.2983776",
)
_HYPERGEOMETRIC = Work(
    "Callaghan and Müller-Hansen 2020",
    "Callaghan MW, Müller-Hansen F. Statistical stopping criteria for automated screening in "
    "systematic reviews. Systematic Reviews. 2020;9:273. doi:10.1186/s13643-020-01521-4",
)
_QUANT = Work(
    "Yang et al. 2021",
    "Yang E, Lewis DD, Frieder O. Heuristic stopping rules for technology-assisted review. "
    "Proceedings of the ACM Symposium on Document Engineering. 2021. doi:10.1145/3469096.3469873",
)
_AUTOSTOP = Work(
    "Li and Kanoulas 2020",
    "Li D, Kanoulas E. When to stop reviewing in technology-assisted reviews. ACM Transactions on "
    "Information Systems. 2020;38(4):1–36. doi:10.1145/3411755",
)
CONFUSION = Work(
    "O'Halloran et al.",
    "O'Halloran et al. Comparison of tools and methods for technology-assisted review.",
)

OF_RULES = {
    **dict.fromkeys(["knee", "budget", "target"], _KNEE),
    **dict.fromkeys(["hypergeometric", "biased-urn"], _HYPERGEOMETRIC),
    **dict.fromkeys(["quant", "quant-ci"], _QUANT),
    **dict.fromkeys(["autostop-conservative", "autostop-optimistic"], _AUTOSTOP),
    "s-cal": _SCAL,
    "marginal-precision": CONFUSION,
}
_WORKS = {PRISMA, KAPPA, ACTIVE_LEARNING, *OF_RULES.values()}


def cited_in(text: str) -> list[str]:
    return sorted(work.reference for work in _WORKS if work.mark in text)
