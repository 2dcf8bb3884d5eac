"""The screening reviews, of which a third is set aside: nothing is tuned on those."""

from common import read_rows

SET_ASIDE = [
    "Brain_AVM",
    "CLEF_CD008081",
    "CLEF_CD009135",
    "Campbell_caregiver_ratio",
    "Campbell_child_ratio",
    "Campbell_development_training",
    "Cochrane_CD015038",
    "Kwok_2020",
    "Lee_2023",
    "Mentesana_2025",
    "NIPH_chronic_pain",
    "NVWA_leafy_greens",
    "Parsifal_facial_detection",
    "Parsifal_tabletops",
    "SE_DTCPS",
    "SE_LLM_project_management",
    "SE_ModelGuidance",
    "SE_RL4SE",
    "SE_TrustSE",
    "SE_ontologies",
    "SWIFT_fluoride",
    "SanchezTojar_2022",
    "Scoping_teachers_soft_skills",
    "Veytia_ocean_options",
    "Wallace_micronutrients",
]
_SAME_REVIEW = {"Chou_2004": "Cohen_SkeletalMuscleRelaxants", "Nelson_2002": "Cohen_Estrogens"}


def listed_reviews(data, set_aside=False):
    """Rows of screening_index.csv, each with its `path`."""
    return [
        row | {"path": data / "screening" / f"{row['dataset']}.csv"}
        for row in read_rows(data / "screening_index.csv")
        if (row["dataset"] in SET_ASIDE) == set_aside
    ]


def fold_of(name):
    """Two files of one review are left out together."""
    return _SAME_REVIEW.get(name, name)
