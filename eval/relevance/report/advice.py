"""Why a verdict is what it is, where the figures alone would puzzle, and what to do next."""

import math

from ..comparison import ALPHA, JUDGE_THE_REST, Change, Comparison, Row

FEW_QUESTIONS = 30
_FEWEST_TO_DIFFER = 6  # Five wins out of five give p = 0.06.
_POWER = 2.0  # (2.80 / 1.96) squared: from an interval that just excludes 0 to one that does 4 times in 5.
_MOST_WORTH_JUDGING = 5000


def advice(comparison: Comparison) -> list[str]:
    if comparison.remarks:  # Nobody graded these, so no advice on grading applies.
        return comparison.remarks
    lines = _on_sample_size(comparison)
    for name, change in comparison.changes.items():
        if name in comparison.flaws:
            continue
        if change.wins or change.losses:
            lines += _on_verdict(comparison, name, change)
        if judged_only := comparison.judged_only.get(name):
            baseline = comparison.rows[0].name
            lines.append(
                f"{comparison.judged[baseline]:.0%} of {baseline}'s top results are judged, and "
                f"{comparison.judged[name]:.0%} of {name}'s. That favours the one with more, since "
                "the rest count as not relevant. Among judged passages alone, the change is "
                f"{judged_only.mean:+.4f} ({judged_only.low:+.4f} to {judged_only.high:+.4f}). "
                f"{JUDGE_THE_REST}"
            )
    return lines


def _on_sample_size(comparison: Comparison) -> list[str]:
    count = comparison.independent
    if count >= FEW_QUESTIONS:
        return []
    noun = "independent question" if count < len(comparison.question_ids) else "question"
    return [
        f"With only {count} {noun}{'s' * (count != 1)}, one or two can turn the result, and the intervals "
        f"are rough. Judge at least {FEW_QUESTIONS} before you decide; 50 show a large effect."
    ]


def _on_verdict(comparison: Comparison, name: str, change: Change) -> list[str]:
    excludes_zero = change.low > 0 or change.high < 0
    if change.verdict != "unclear":
        if excludes_zero:
            return _on_clear_verdict(next(row for row in comparison.rows if row.name == name), change)
        return [
            f"{name}'s interval reaches 0 although p is below {ALPHA}. They come from two methods, which "
            "differ only when a result is borderline. Judge more questions to confirm it."
        ]
    differing = change.wins + change.losses
    lead = f"{name}'s interval excludes 0, yet the difference is not clear: "
    if differing < _FEWEST_TO_DIFFER:
        return [
            f"{lead if excludes_zero else f'For {name}, '}the systems differ on only {differing} "
            f"question{'s' * (differing != 1)}, and fewer than {_FEWEST_TO_DIFFER} can all fall one way by "
            "chance. Judge more questions."
        ]
    if excludes_zero and change.p < ALPHA:
        return [
            f"{lead}p is {change.p:.3f} by itself, but is corrected for trying {len(comparison.changes)} "
            f"systems, and the interval is not. Confirm {name} by itself on new questions."
        ]
    if excludes_zero:
        return [
            f"{lead}the verdict follows p, which stays reliable when few questions make the difference. "
            "Judge more questions."
        ]
    spread = (change.high - change.low) / 2
    needed = _POWER * len(comparison.question_ids) * (spread / change.mean) ** 2 if change.mean else math.inf
    if needed > _MOST_WORTH_JUDGING:
        return [
            f"For {name}, the change is too near 0 for more questions to settle it. Judge more only if "
            f"{max(-change.low, change.high):.3f}, the far end of its interval, would matter to you."
        ]
    about = float(f"{needed:.2g}")
    return [f"For {name}, a change of this size would take about {about:,.0f} questions to show."]


def _on_clear_verdict(row: Row, change: Change) -> list[str]:
    """For a re-ranker that was run here, and so has a time."""
    if row.latency is None:
        return []
    if change.verdict == "worse":
        return [f"Leave {row.name} off, or try train, and confirm that on new questions."]
    return [
        f"Turn {row.name} on if a gain of {change.low:.3f}, the low end of its interval, is worth "
        f"{row.latency.median_ms:,.0f} ms a question."
    ]
