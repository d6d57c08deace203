from pathlib import Path

import pytest
from agents import function_tool
from langgraph.checkpoint.memory import InMemorySaver
from support.agents import Shop, agents_model, chat_model
from support.docs import run_snippet, snippets

EFFECTS = [("Removed draft.txt\n", []), ("Hello\nnull\n", []), ("'publish': 5", ["draft.txt", "public.txt"])]


@pytest.mark.parametrize(
    ("source", "effects"), [*zip(snippets("python.md"), EFFECTS, strict=True)], ids=["tool", "loop", "plan"]
)
def test_the_clients_page(server, meanwhile, tmp_path, monkeypatch, capsys, source, effects):
    monkeypatch.chdir(tmp_path)
    Path("draft.txt").write_text("Hello")
    done = meanwhile(run_snippet, source, {})
    item = server.item()
    assert [file.name for file in tmp_path.iterdir()] == ["draft.txt"]
    server.resolve(item, "approve")
    done()
    printed, files = effects
    assert printed in capsys.readouterr().out
    assert (sorted(file.name for file in tmp_path.iterdir()), server.latest_run()["status"]) == (files, "succeeded")


@pytest.mark.parametrize(
    ("page", "make_model", "make_tool"),
    [
        ("langgraph-python.md", chat_model, lambda function: function),
        ("openai-agents-python.md", agents_model, function_tool),
    ],
    ids=["langgraph", "openai-agents"],
)
def test_a_frameworks_page(server, model, meanwhile, tmp_path, page, make_model, make_tool):
    waiting, pausing, resuming = (source.replace("order-1043", page) for source in snippets(page))
    model.scripts["main"] = [[("a", "look_up", {"order": 1042})], [("b", "refund", {"amount": 100})]]
    shop = Shop()
    names = {function.__name__: make_tool(function) for function in shop.functions}
    names |= {"model": make_model(model), "saver": InMemorySaver(), "saved": tmp_path / "saved"}

    done = meanwhile(run_snippet, waiting, names)
    server.resolve(server.item("b"), "approve")
    done()
    assert (model.results()[1], server.latest_run()["status"]) == ("Refunded 100", "succeeded")

    shop.ran.clear()
    run_snippet(pausing, names)
    run_snippet(resuming, names)
    assert shop.ran == [("look_up", 1042)]
    server.resolve(server.item("b"), "approve")
    run_snippet(resuming, names)
    assert (shop.ran[1:], model.results()[1]) == ([("refund", 100)], "Refunded 100")
