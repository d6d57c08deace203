import asyncio
import dataclasses
import datetime
from pathlib import Path

import pytest

from signalbox import AsyncSignalbox, CallError, SignalboxError, tool


@dataclasses.dataclass
class Receipt:
    amount: float
    day: datetime.date


def test_a_function_gets_its_own_objects_and_the_edited_values(server, signalbox, meanwhile):
    @tool(requires_approval=True)
    def pay(amount: float, log: Path, day=datetime.date(2026, 1, 2)):
        """Pays a bill."""
        return Receipt(amount, day), log.name

    def agent():
        with signalbox.open_run("Pay"):
            return pay(100, Path("logs/pay.txt"))

    result = meanwhile(agent)
    item = server.item()
    seen = {"amount": 100, "log": "logs/pay.txt", "day": "2026-01-02"}
    assert server.latest_run()["steps"][0]["args"] == seen
    server.edit(item, "pay", {**seen, "amount": 40})
    assert result() == (Receipt(40, datetime.date(2026, 1, 2)), "pay.txt")
    run = server.latest_run()
    assert (run["status"], run["tools"][0]["description"]) == ("succeeded", "Pays a bill.")


def test_a_restarted_agent_repeats_nothing_that_succeeded(signalbox, external_id):
    sent = []

    @tool
    def send(to: str):
        sent.append(to)
        if len(sent) == 1:
            raise ConnectionRefusedError("The relay is down")
        return f"Sent as number {len(sent)}"

    def agent():
        with signalbox.open_run("Send", external_id=external_id):
            try:
                first = send("a")
            except ConnectionRefusedError:
                first = send("a")
            raise SystemExit([first, send("a")])

    for _ in range(2):
        with pytest.raises(SystemExit) as crash:
            agent()
        assert crash.value.code == ["Sent as number 2", "Sent as number 3"]
    assert len(sent) == 3


@pytest.mark.parametrize("as_text", [False, True])
def test_a_rejection_carries_the_operators_words(server, meanwhile, as_text):
    @tool(requires_approval=True, as_text=as_text)
    async def remove(path: str):
        pytest.fail("It ran.")

    async def agent():
        async with await AsyncSignalbox().open_run("Tidy"):
            try:
                return await remove("a.txt")
            except CallError as error:
                return error

    result = meanwhile(asyncio.run, agent())
    server.resolve(server.item(), "reject", note="Archive it.")
    assert type(result()) is (str if as_text else CallError)
    assert str(result()) == "A person rejected this call. Do not repeat it. Archive it."


def test_a_tool_does_not_run_outside_a_run():
    with pytest.raises(SignalboxError, match="nothing supervises it"):
        tool(lambda: pytest.fail("It ran."))()


def test_a_plan_takes_decorated_functions(signalbox):
    @tool(effect="read", name="sum")
    def add(a: int, b: int = 2):
        return a + b

    run = signalbox.plan_run("Add", tools=[add], steps=[{"id": "s", "tool": "sum", "args": {"a": 1}}]).execute()
    assert run["outputs"] == {"s": 3}


def test_a_mistaken_declaration_is_refused(signalbox):
    with pytest.raises(TypeError, match=r"`\*paths`"):
        tool(lambda *paths: None)
    with pytest.raises(TypeError, match="requires_aproval"):
        tool(requires_aproval=True)
    with pytest.raises(TypeError, match="Decorate it"):
        signalbox.open_run("Work", tools=[print])
