import anyio
from mcp import Client

from flow.mcp import server
from flow.store import schema


def test_the_board_is_kept_and_the_log_is_paged(project):
    project("new", "a")

    async def scenario():
        async with Client(server.build()) as client:

            async def call(tool, **arguments):
                reply = await client.call_tool(tool, {"folder": str(project.repo), **arguments})
                assert schema.problem("result", reply.structured_content) is None
                return reply.structured_content

            assert (await call("task_create", report="Write the docs"))["task"]["id"] == 1
            await call("task_update", id=1, subject="Docs", report="All of them")
            await call("task_bind_worktree", id=1, name="a")
            task = (await call("task_get", id=1))["task"]
            assert (task["subject"], task["report"], task["branch"]) == ("Docs", "All of them", "a")
            assert (await call("task_list", status="pending"))["tasks"] == []
            assert len((await call("task_list", status="in_progress"))["tasks"]) == 1
            assert (await call("task_get", id=2))["error"]["code"] == "no_task"

            first = await call("read_events", limit=3)
            rest = await call("read_events", since=first["cursor"])
            assert (first["more"], rest["more"]) == (True, False)
            assert first["events"] + rest["events"] == project.events()
            idle = await call("read_events", since=rest["cursor"])
            assert (idle["events"], idle["cursor"]) == ([], rest["cursor"])
            assert len((await call("read_events", name="a"))["events"]) == 2
            assert len((await call("read_events", name="task:1"))["events"]) == 3
            assert (await client.call_tool("read_events", {"limit": 1001})).is_error

    anyio.run(scenario)
