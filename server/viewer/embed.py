"""Writes the C file that holds the viewer's files and the schema: embed.py OUTPUT FILE..."""

import pathlib
import sys


def as_c(paths: list[pathlib.Path]) -> str:
    lines = ['#include "server/viewer/files.h"']
    for number, path in enumerate(paths):
        lines.append(f"static const unsigned char file{number}[] = {{{','.join(map(str, path.read_bytes()))}}};")
    lines.append("const nav_embedded_file nav_embedded_files[] = {")
    lines += [f'{{"{path.name}", file{number}, sizeof file{number}}},' for number, path in enumerate(paths)]
    return "\n".join([*lines, "{0}};", ""])


pathlib.Path(sys.argv[1]).write_text(as_c([pathlib.Path(name) for name in sys.argv[2:]]))
