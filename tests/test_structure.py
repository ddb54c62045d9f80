"""Rules about the source that the import contracts in pyproject.toml can't state."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import a8kit


def test_no_two_files_import_each_other_even_through_others():
    graph = grimp.build_graph("a8kit", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_no_class_name_is_defined_twice():
    names = Counter(
        node.name
        for path in Path(a8kit.__file__).parent.rglob("*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef)
    )
    assert names["Atari"] == 1
    assert [name for name, count in names.items() if count > 1] == []
