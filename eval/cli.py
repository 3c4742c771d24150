"""The `thicket-eval` command."""

from thicket.cli import console

from .benchmarks.components.command import components
from .benchmarks.speed.command import bench
from .relevance.commands import compare, diff, run, selftest, train

app = console.new_app("Measure whether re-ranking by parse thicket helps on your own questions.")
for command in (selftest, diff, run, compare, train, components, bench):
    app.command()(command)


def main() -> None:
    console.run(app)
