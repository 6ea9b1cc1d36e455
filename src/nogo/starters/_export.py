"""The built-in engine as one C++ file."""

from __future__ import annotations

import base64
import zlib
from pathlib import Path
from string import Template

import nogo
from nogo._engine.constants import Constants
from nogo._engine.network import weights_file
from nogo._engine.network.arrays import Weights
from nogo._support import arguments as check
from nogo._support.files import PathLike, as_path, require_replaceable, write_atomically
from nogo.starters._kernels import kernels

_FILES = Path(__file__).with_name("files")
_PARTS = "board", "features", "network", "search", "game"
_SITE_BYTES = 4_000_000
_THINKING_SHARE = 0.9
_MOST_SECONDS = 3600
_LINE = 240  # characters of the weights; long, since the site's editor must hold every line


def export(
    path: PathLike, *, weights: PathLike | None = None, time: float = 1.0, keep_running: bool = True
) -> Path:
    """Write the network and the search of `MCTSPlayer` as one C++ file for Botzone, and return it.

    Raises `FileExistsError` if the file holds anything but an unchanged earlier export, and
    `ValueError` for weights of version 1 or too deep for the site's 4,000,000 bytes.

    Args:
        path: The file to write, which ends in `.cpp`, `.cc` or `.cxx`.
        weights: A weights file, or None for the built-in network.
        time: The judge's limit on a move, in seconds. The bot thinks for nine tenths of it, and
            for twice that on its first turn.
        keep_running: Whether the bot asks to be kept running, and so keeps its tree.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     export(f"{folder}/engine.cpp").stat().st_size < 4_000_000
    True
    """
    file = as_path(path)
    if file.suffix.lower() not in (".cpp", ".cc", ".cxx"):
        raise ValueError(f"the engine is C++, so its file must end in .cpp, and {file} does not")
    if check.real("time", time, 0, _MOST_SECONDS) == 0:
        raise ValueError("time must be more than 0")
    check.flag("keep_running", keep_running)
    require_replaceable(file, "an unchanged file from nogo export", _is_unchanged_export)
    network = _network(weights)
    source = _source(network, float(time), keep_running).encode()
    source += _seal(source)
    if len(source) >= _SITE_BYTES:
        raise ValueError(
            f"a network of {network.layers} layers makes a file of {len(source):,} bytes, and "
            f"Botzone takes under {_SITE_BYTES:,}: train one with fewer layers"
        )
    write_atomically(file, source)
    return file


def _network(path: PathLike | None) -> Weights:
    data = weights_file.built_in() if path is None else weights_file.read(as_path(path, "weights"))
    network = weights_file.loads(data)
    if not isinstance(network, Weights):
        raise ValueError(
            f"{path} has weights of version {network.version}, and only the present kind of "
            "network can be exported: train one with `nogo train`"
        )
    return network


def _source(network: Weights, time: float, keep_running: bool) -> str:
    data = network.laid_out()
    digits = base64.b64encode(data).decode()
    lines = (f'"{digits[start : start + _LINE]}"' for start in range(0, len(digits), _LINE))
    return Template(_read("engine/frame.cpp.in")).substitute(
        Constants()._asdict() | {part: _read(f"engine/{part}.h") for part in _PARTS},
        version=nogo.__version__,
        seconds=f"{_THINKING_SHARE * time:g}",
        keep_running="true" if keep_running else "false",
        layers=network.layers,
        pattern_rows=len(network.patterns),
        weight_bytes=len(data),
        kernels=kernels(),
        protocol=_protocol(),
        weights="\n".join(lines),
    )


def _protocol() -> str:
    """The C++ starter's section of that name, which has the clock too."""
    starter = _read("bot.cpp")
    start = starter.rindex("//", 0, starter.index("- The protocol\n"))
    return starter[start : starter.index("\nint main()")]


def _read(name: str) -> str:
    return (_FILES / name).read_text("utf-8")


def _seal(source: bytes) -> bytes:
    """The last line, which tells an export from a file with someone's work in it."""
    return b"// Written by `nogo export`. The CRC-32 of the rest is %08x.\n" % zlib.crc32(source)


def _is_unchanged_export(file: Path) -> bool:
    with file.open("rb") as opened:
        data = opened.read(_SITE_BYTES)
    source = data[: -len(_seal(b""))]
    return data == source + _seal(source)
