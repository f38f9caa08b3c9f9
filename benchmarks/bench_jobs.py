"""How much sooner 8 jobs finish a backlog than 1, when the agents only wait."""

from benchmarks.harness import Ratio, seconds
from flow.backlog import board
from flow.git.repo import discover
from tests.project import BUG, Project

TASKS = 32
WAIT = 3.2  # seconds, for each agent


def backlog(folder, tasks, jobs):
    project = Project(folder / f"jobs-{jobs}")
    repo = discover(project.repo)
    for number in range(tasks):
        board.add(repo, f"Case {number}", f"{BUG} in case {number}")

    def work():
        result = project.spawn("task", "run", "--jobs", jobs, "--agent", f"sleep {WAIT}")
        assert [entry["attempts"] for entry in result.tasks] == [1] * tasks, result

    return seconds(work)


def run(folder, tasks=TASKS):
    one, eight = backlog(folder, tasks, 1), backlog(folder, tasks, 8)
    yield Ratio(f"{tasks} tasks: 1 job against 8", one, eight, "s", at_least=5)
