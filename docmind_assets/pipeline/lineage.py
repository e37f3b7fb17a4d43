"""What follows from each step's `after`."""

from collections.abc import Collection

from docmind_assets.pipeline.step import Step, WholeArchive, stamp_of
from docmind_assets.pipeline.steps import STEPS
from docmind_assets.settings import Settings


def tracked_steps() -> list[Step]:
    """Those whose progress is kept for each document."""
    return [step for step in STEPS.values() if not isinstance(step.work, WholeArchive)]


def names_of(steps: Collection[Step]) -> list[str]:
    return [step.name for step in steps]


def upstream(step: Step) -> list[Step]:
    """All that it reads, directly or not, in the table's order."""
    wanted = set(step.after)
    for other in reversed(STEPS.values()):
        if other.name in wanted:
            wanted.update(other.after)
    return [other for other in STEPS.values() if other.name in wanted]


def with_downstream(names: Collection[str]) -> list[Step]:
    """These and all that read them, directly or not, in the table's order."""
    reached = set(names)
    for step in STEPS.values():
        if reached.intersection(step.after):
            reached.add(step.name)
    return [step for step in STEPS.values() if step.name in reached]


def following(step: Step) -> list[str]:
    """The steps that become pending for a document once this one is done with it.

    A step that spans documents seldom changes one, and reopens the document's own steps itself when it does. So those
    follow the document's last own step instead.
    """
    read, found = {step.name}, []
    for other in tracked_steps():
        if read.intersection(other.after) and (step.is_per_document or not other.is_per_document):
            found.append(other.name)
            if step.is_per_document and not other.is_per_document:
                read.add(other.name)
    return found


def nearest_upstream(step: Step) -> list[str]:
    """`after`, without what a step in it reads anyway. A backfill may leave out the steps that span documents."""
    implied = {name for one in step.after if STEPS[one].is_per_document for name in names_of(upstream(STEPS[one]))}
    return [name for name in step.after if name not in implied]


def code_version(step: Step, settings: Settings) -> str:
    """Changes with the step's own stamp, and with that of any step that it reads."""
    return stamp_of(step.version, *(one.stamp(settings) for one in (*upstream(step), step)))
