import subprocess
import sys
import zipfile
from pathlib import Path

from flit_core import buildapi

PROJECT = Path(__file__).parents[1]


def test_the_wheel_holds_the_typed_package_and_needs_only_httpx(tmp_path, monkeypatch):
    monkeypatch.chdir(PROJECT)
    path = tmp_path / buildapi.build_wheel(str(tmp_path))
    with zipfile.ZipFile(path) as wheel:
        packaged = {name for name in wheel.namelist() if ".dist-info/" not in name}
        metadata = next(wheel.read(name).decode() for name in wheel.namelist() if name.endswith("/METADATA"))
    sources = {file.relative_to(PROJECT / "src").as_posix() for file in (PROJECT / "src").rglob("*.py")}
    assert packaged == {*sources, "signalbox/py.typed"}
    required = [line for line in metadata.splitlines() if line.startswith("Requires-Dist") and "extra ==" not in line]
    assert required == ["Requires-Dist: httpx>=0.28"]

    imports = (
        f"import sys; sys.path.insert(0, {str(path)!r}); import signalbox; print(signalbox.__file__, *sys.modules)"
    )
    origin, *modules = subprocess.check_output([sys.executable, "-I", "-c", imports], text=True).split()
    assert origin.startswith(str(path))
    assert not {"agents", "langchain_core", "langgraph", "pydantic"} & set(modules)
