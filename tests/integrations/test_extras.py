import subprocess
import sys

import pytest

from thicket.integrations.adapter import first_stage, needs

WITHOUT = """
import sys

class Absent:
    def find_spec(self, name, path, target=None):
        if name in ("langchain_core", "llama_index", "haystack", "pyterrier", "pandas"):
            raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, Absent())
for extra in sys.argv[1:]:
    try:
        __import__(f"thicket.integrations.{extra}")
    except ImportError as error:
        print(error)
"""


def test_an_absent_framework_names_its_extra():
    extras = ["langchain", "llamaindex", "haystack", "pyterrier"]
    lines = subprocess.check_output([sys.executable, "-c", WITHOUT, *extras], text=True).splitlines()
    assert [line.partition("pip install ")[2] for line in lines] == [
        f"'parse-thicket[{name}]'" for name in extras
    ]


def test_another_failed_import_is_not_hidden():
    with (
        pytest.raises(ModuleNotFoundError, match=r"^No module named 'its_dependency'$"),
        needs("framework", extra="x"),
    ):
        import its_dependency  # noqa: F401


def test_first_stage_scores_count_only_if_every_candidate_has_one():
    assert first_stage([2.0, 0.0], None) == [2.0, 0.0]
    assert first_stage([2.0, None], None) is None
