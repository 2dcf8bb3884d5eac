"""The same surroundings on every machine, for the tests and for the processes that they start.

Importing this applies them, as libraries read their settings when they load.
"""

import atexit
import os
import re
import shutil
import signal
import site
import tempfile
import time
from pathlib import Path

# What the system needs to start Python, and the settings of the tests themselves.
_KEPT = re.compile(
    "PATH|PATHEXT|TE?MP|TMPDIR|SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|USERNAME|.*PROCESSOR.*|(DY)?LD_.*"
    "|PYTHON(PATH|HOME|NOUSERSITE|PYCACHEPREFIX|DONTWRITEBYTECODE|WARNDEFAULTENCODING)"
    "|WINE.*|PYTEST_.*|COVERAGE_.*|MUTATIONS"
)


def home_in(folder):
    """The variables that lead to the user's caches and settings, on every system."""
    names = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"]
    names += ["WIN_PD_OVERRIDE_APPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"]  # for platformdirs
    return dict.fromkeys(names, str(folder))


def _isolate():
    home = Path(tempfile.mkdtemp(prefix="tartui-tests-"))
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    packages = site.getuserbase()
    for name in list(os.environ):
        if not _KEPT.fullmatch(name):
            del os.environ[name]
    os.environ.update(
        home_in(home),
        PYTHONUSERBASE=packages,
        MPLCONFIGDIR=str(home / "matplotlib"),
        DASK_ROOT_CONFIG=str(home / "dask"),
        HF_HUB_OFFLINE="1",
        no_proxy="nowhere.invalid",  # without any such variable, the system's proxy is used
        LANG="C.UTF-8",
        TERM="xterm-256color",
        COLUMNS="80",
        LINES="24",
        TZ="UTC0",
        TARTUI_NO_OCR="1",  # the same with and without the extra; the tests of OCR turn it on
        TARTUI_DEBUG="1",  # else a crash looks like a refusal
    )
    if hasattr(time, "tzset"):
        time.tzset()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf to it


_isolate()
