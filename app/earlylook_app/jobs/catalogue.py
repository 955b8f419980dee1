"""Every task, by name, from the features' `tasks` modules."""

from importlib import import_module
from pathlib import Path

from earlylook_app.jobs.task import Task

TASKS: dict[str, Task] = {
    task.name: task
    for path in sorted(Path(__file__).parents[1].glob("*/tasks.py"))
    for task in import_module(f"earlylook_app.{path.parent.name}.tasks").TASKS
}
UNKNOWN_TASK = "This version no longer does that kind of work."
