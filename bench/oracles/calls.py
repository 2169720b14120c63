"""Prints what Jedi makes of each call under a folder, in the form that accuracy.mjs reads."""

import ast
import json
import sys
from pathlib import Path

import jedi


def callees(tree):
    """Yields each called name's node, and whether the call is written without brackets."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            yield node.func, False
        for decorator in getattr(node, "decorator_list", []):
            yield decorator, True


def calls_in(path, project):
    text = path.read_text(encoding="utf-8")
    lines = text.split("\n")
    script = jedi.Script(text, path=path, project=project)
    for node, implicit in callees(ast.parse(text)):
        name = getattr(node, "attr", None) or getattr(node, "id", None)
        if name is None:
            continue
        # ast counts columns in bytes, and Jedi in characters.
        column = len(lines[node.end_lineno - 1].encode()[: node.end_col_offset].decode()) - 1
        found = script.goto(node.end_lineno, column, follow_imports=True)
        yield {
            "file": str(path),
            "line": node.end_lineno,
            "name": name,
            "targets": [{"file": str(one.module_path), "line": one.line, "name": one.name} for one in found],
            "implicit": implicit,
        }


root = Path(sys.argv[1])
paths = sorted(root.rglob("*.py"))
project = jedi.Project(root, sys_path=[str(root), *sys.path[1:]])
json.dump({"files": [str(path) for path in paths], "calls": [call for path in paths for call in calls_in(path, project)]}, sys.stdout)
