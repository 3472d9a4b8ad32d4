import pytest

from minebank.pipeline.generation import plan, tasks
from minebank.pipeline.generation.loop import draw
from minebank.pipeline.settings.loading import load_settings

STARTS = [(0, 0), (2, 1), (4, 3)]
TINY = load_settings(size="5x4", mines=4, seed=3)


@pytest.mark.parametrize("task", [5, 32_000])
def test_a_draw_keeps_the_first_that_pass_however_the_work_is_cut(task, monkeypatch):
    monkeypatch.setattr(tasks, "_TASK_CANDIDATES", task)
    recipe = plan.recipe_for(TINY, 3)
    every = [tasks.run_task(recipe, tasks.make_task([(0, *s, 0, 400, 400)])) for s in STARTS]
    rows, _ = draw(recipe, STARTS, [30, 0, 7], 400)
    assert rows.tobytes() == every[0].passed[:30].tobytes() + every[2].passed[:7].tobytes()
    rows, _ = draw(recipe, STARTS, 400, 400)
    assert len(rows) == sum(len(each.passed) for each in every) > len(set(rows["id"]))
    rows, _ = draw(recipe, STARTS, 400, 400, total=25)
    monkeypatch.setattr(tasks, "_TASK_CANDIDATES", 77)
    assert len(rows) == 25
    assert rows.tobytes() == draw(recipe, STARTS, 400, 400, total=25)[0].tobytes()


def test_a_plan_does_not_depend_on_the_size_of_tasks(monkeypatch):
    settings = load_settings("easy", method="walk", seed=1)
    before = plan.make_plan(settings)
    figures = before.recipe, before.budget, before.work_unit
    monkeypatch.setattr(tasks, "_TASK_CANDIDATES", 100)
    plan._proposals.cache_clear()
    after = plan.make_plan(settings)
    assert (after.recipe, after.budget, after.work_unit) == figures
