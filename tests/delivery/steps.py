"""Run the command with edits of a test's own choosing in its steps."""

from unittest import mock

from msgspec.structs import replace

from migrator.pipeline.running import Pipeline


def with_bookkeeping(*edits_by_step):
    """While this is entered, each step of a plan has these edits outside the inventory."""
    plans = Pipeline.plans

    def changed(pipeline, work):
        for plan in plans(pipeline, work):
            pairs = zip(plan.steps, edits_by_step, strict=True)
            yield replace(plan, steps=[replace(step, bookkeeping=edits) for step, edits in pairs])

    return mock.patch.object(Pipeline, "plans", changed)
