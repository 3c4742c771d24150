import os

import pytest

# The frameworks that the tests use read these on import, and would otherwise report home or fetch a list.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HAYSTACK_TELEMETRY_ENABLED="False",
    HF_HUB_DISABLE_TELEMETRY="1",
    LANGSMITH_TRACING="false",
    LANGCHAIN_TRACING_V2="false",
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    DO_NOT_TRACK="1",
)


@pytest.fixture(scope="session", autouse=True)
def _own_default_store(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        for name in [name for name in os.environ if name.startswith("THICKET_") and "SOLR" not in name]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session", autouse=True)
def _machine_code():
    from thicket.compiled import stop_interpreting

    stop_interpreting()


@pytest.fixture(scope="session")
def reranker():
    from thicket import Reranker

    return Reranker(encoder="none")


def _fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skips: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))
