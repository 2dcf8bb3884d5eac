"""What `tartui --help` prints. It is plain text, as loading Typer takes five times as long."""

ABOUT = "Find nearly every relevant document while reading far fewer."
_GROUPS = {
    "Review": {
        "demo": "Try it on a small synthetic collection",
        "review": "Label documents, most promising first, until you can stop",
        "add": "Add files, folders or URLs to a project",
        "sources": "List the added files, and withdraw or restore one",
        "status": "Show how far a review has come, and whether it can stop",
        "duplicates": "List, merge and split groups of duplicates",
        "export": "Write the records with their labels",
        "compare": "Find the documents most like one",
    },
    "Teams and evidence": {
        "merge": "Bring in the labels of another copy",
        "validate": "Estimate recall and precision from a blind sample",
        "report": "Write an HTML account of the review",
    },
    "PDF pages": {
        "files": "Show what has been found in each file",
        "phrases": "Suggest search phrases",
        "classify": "Let the model decide the unread documents",
    },
    "News": {
        "feed": "Follow sources and fetch their articles",
        "newsletter": "Write up a period's relevant articles",
    },
    "Research": {
        "rankers": "List the rankers and their parameters",
        "simulate": "Run experiments on labelled collections",
    },
}
_OPTIONS = {
    "--version": "Show the version",
    "--install-completion": "Set up completion for your shell",
    "--show-completion": "Print that completion script",
}
COMMANDS = [name for commands in _GROUPS.values() for name in commands]


def overview() -> str:
    lines = ["Usage: tartui [COMMAND] [ARGUMENTS]...", "", ABOUT]
    lines.append("Plain `tartui` opens a start screen; `tartui COMMAND --help` explains a command.")
    for heading, entries in {**_GROUPS, "Options": _OPTIONS}.items():
        width = max(10, *map(len, entries))
        lines += ["", heading, *(f"  {name:{width}}  {what}" for name, what in entries.items())]
    return "\n".join(lines)
