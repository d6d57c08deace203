import ast
import asyncio
import inspect
import re

from .server import ROOT


def snippets(page):
    """The page's code. Of a diff, that is what it leaves. None adds more than ten lines."""
    text = (ROOT / "docs" / "integrations" / page).read_text()
    for language, block in re.findall(r"^```(python|diff)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        lines = block.splitlines()
        if language == "diff":
            assert sum(line.startswith("+") for line in lines) <= 10
            yield "\n".join(line[1:] for line in lines if not line.startswith("-"))
        else:
            assert len(lines) <= 10
            yield block


def run_snippet(source, names):
    result = eval(compile(source, "<docs>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    if inspect.iscoroutine(result):
        asyncio.run(result)
