"""Level files for the benchmarks: the peers' worlds, and a plain grid of any size."""

from pathlib import Path

from benchmarks.peers import common

NO_LIMIT = 10**9  # the peers never cut an episode off


def level_text(name: str) -> str:
    """`cliff`, `slipN` or `mazeN` as `common` describes them, or `gridN`: slipN with no slip."""
    drawn_as = name.replace("grid", "slip")
    gamma = common.GAMMAS[drawn_as.rstrip("0123456789")]
    slip = common.SLIP if name.startswith(("slip", "maze")) else 0
    rows = "\n".join(map("".join, common.tiles(drawn_as).tolist()))
    return (
        f"gamma = {gamma}\nmax_steps = {NO_LIMIT}\n[grid]\nslip = {slip}\nmap = '''\n{rows}\n'''\n"
    )


def write_level(name: str, folder: Path) -> Path:
    path = folder / f"{name}.toml"
    path.write_text(level_text(name), encoding="utf-8")
    return path
