"""The lines of output that show that a project's program has taken the case's course."""
from .scenario import ENDINGS, TEARDOWN_HOOKS, Case, Client
from .work import Work


def _is_due(case: Case, client: Client, hook: str) -> bool:
    if hook not in TEARDOWN_HOOKS:
        return True
    if hook == "thread-local" and "thread" in client.hooks:
        return case.does("finish thread")
    if case.does("ExitProcess"):
        return client.id != "host" and hook != "thread-local"
    return not case.does("_exit", "TerminateProcess")


def ordered_lines(case: Case) -> list[str]:
    return [f"{module} {moment}" for module, moment in case.order]


def other_lines(case: Case, work: Work) -> list[str]:
    lines = [f"{client.id} {hook}" for client in case.clients for hook in client.hooks
             if _is_due(case, client, hook) and (client.id, hook) != ("host", "run")]
    if work.has("race_first_calls") or any(step.verb.startswith("stall") for step in case.steps):
        lines.append("stalled")
    if all(moment != "exit" for _, moment in case.order):
        lines.append("exit")
    return [line for line in lines if line not in ordered_lines(case)]


def planned_statuses(case: Case) -> list[int]:
    """The first of the endings to be reached decides, and main's is reached last."""
    endings = [(client.id == "host" and hook == "run", step.number) for client in case.clients
               for hook, script in client.hooks.items() for step in script if step.verb in ENDINGS]
    return sorted({status for in_main, status in endings if not in_main}
                  or {status for _, status in endings})
