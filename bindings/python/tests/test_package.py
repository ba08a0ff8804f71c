import ctypes
import re
import runpy
import subprocess
from pathlib import Path

import numpy as np

import karst
from karst import _native, _structs

SOURCE = Path(__file__).parents[3]


def test_it_is_installed_with_its_types_and_licences_and_needs_only_the_runtimes():
    folder = Path(karst.__file__).parent
    assert not folder.is_relative_to(SOURCE)
    assert (folder / "py.typed").exists()
    assert "Mark Adler" in (folder / "licenses/zlib.txt").read_text()
    assert _native.__file__.endswith(".abi3.so")
    headers = subprocess.check_output(["objdump", "-p", _native.__file__], text=True)
    needed = {line.split()[1].split(".")[0] for line in headers.splitlines() if "NEEDED" in line}
    assert {name for name in needed if not name.startswith("ld-")} <= {
        "libc",
        "libm",
        "libstdc++",
        "libgcc_s",
    }


def test_the_structs_are_those_of_the_header(tmp_path):
    lines = ["#include <karst/karst.h>"]
    for struct in vars(_structs).values():
        if isinstance(struct, type) and struct.__name__.startswith("karst_"):
            facts = [f"sizeof({struct.__name__}) == {ctypes.sizeof(struct)}"]
            facts += [
                f"offsetof({struct.__name__}, {name}) == {getattr(struct, name).offset}"
                for name, _ in struct._fields_
            ]
            lines += [f'_Static_assert({fact}, "{fact}");' for fact in facts]
    assert len(lines) > 150
    (tmp_path / "check.c").write_text("\n".join(lines))
    subprocess.run(["cc", "-fsyntax-only", f"-I{SOURCE}/include", tmp_path / "check.c"], check=True)


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("scan.npy", np.pad(np.full((4, 4, 4), 1000, np.int16), 2))
    monkeypatch.setattr("sys.argv", ["", "scan.npy", "500", "2"])
    runpy.run_path(str(SOURCE / "examples/python/scan_to_stl.py"), run_name="__main__")
    assert Path("scan.stl").stat().st_size == 84 + 50 * (2 * 96 - 4)
    monkeypatch.setattr("sys.argv", ["", "2"])
    runpy.run_path(str(SOURCE / "examples/python/seeds_to_gltf.py"), run_name="__main__")
    assert [path.read_bytes()[:4] for path in tmp_path.glob("seed_*.glb")] == [b"glTF"] * 2


def test_the_page_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (SOURCE / "docs/python.md").read_text(), re.DOTALL)
    exec("\n".join(blocks), {})
    assert int(capsys.readouterr().out.split()[0]) > 100_000
    assert len(list(tmp_path.glob("*.glb"))) == 4
