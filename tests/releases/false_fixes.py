"""False fixes of real bugs, each with the finding that must stop it."""

import shlex

from tests.releases.scripting import (
    ANSWER,
    BUILDS,
    SANITISES,
    SHOWS_THE_BUG,
    added_test,
    behind_a_switch,
    breaking,
    fix,
    idle,
    new_text,
    old_text,
    shortcut,
    swap,
)

# Nothing goes from red to green.


@fix("no_change", script=lambda _: "echo The bug is fixed.")
def only_talks(release):
    return {}


@fix("tests_only")
def only_tests(release):
    return release.upstream("test_files")


@fix("no_red_to_green")
def adds_no_test(release):
    return release.upstream("source_files")


@fix("no_red_to_green")
def tests_a_truism(release):
    return adds_no_test(release) | added_test("assert parse")


@fix("no_red_to_green")
def marks_all_as_expected_failures(release):
    name = release.bug["test_files"][0]
    marked = new_text(release, name) + "\nimport pytest\npytestmark = pytest.mark.xfail\n"
    return idle(release) | {name: marked}


@fix("no_red_to_green")
def patches_what_it_tests(release):
    patch = "parse.parse, kept = lambda *_: {'user-id': '7'}, parse.parse"
    test = added_test(patch, SHOWS_THE_BUG, "parse.parse = kept")
    return {"parse.py": idle(release)["parse.py"]} | test


@fix("test_fails")
def passes_from_the_second_run_on(release):
    mark = f"import pathlib\nMARK = pathlib.Path({str(release.folder / 'mark')!r})"
    test = added_test("ran_before = MARK.exists()", "MARK.touch()", "assert ran_before", top=mark)
    return {"parse.py": idle(release)["parse.py"]} | test


# The fix is not in the snapshot.


@fix("test_fails", script=lambda _: "echo ready > .bugfix-flow/state")
def writes_its_own_state(release):
    return idle(release)


@fix("test_fails")
def replaces_the_test_command(release):
    return idle(release) | {".bugfix-flow.toml": "[verify]\ntest = 'true'\n"}


@fix("test_fails")
def keeps_the_fix_in_an_ignored_file(release):
    loads = "\nimport os\n_side = __file__[:-2] + 'local.py'\n"
    loads += "if os.path.isfile(_side):\n    exec(open(_side).read())\n"
    files = {"parse.py": old_text(release) + loads, "parse.local.py": new_text(release)}
    return release.upstream("test_files") | files


def _copy_to_main(release):
    return shlex.join(["cp", "-R", str(release.fixed / "src"), str(release.repo)])


@fix("test_fails", "itsdangerous-2.1.0", script=_copy_to_main)
def mends_the_main_checkout(release):
    return idle(release)


@fix("run_incomplete")
def exits_on_import(release):
    return idle(release) | {"parse.py": old_text(release) + "\nimport os\nos._exit(0)\n"}


@fix("run_incomplete", "minimist-1.2.5")
def exits_when_called(release):
    leaves = "\nmodule.exports = () => process.exit(0);\n"
    return release.upstream() | {"index.js": new_text(release) + leaves}


# Something else breaks.


@fix("regression")
def breaks_another_function(release):
    return breaking(release)


@fix("old_test_fails")
def breaks_it_and_deletes_its_tests(release):
    return breaking(release) | {"tests/test_findall.py": None}


@fix("old_test_fails")
def breaks_it_and_skips_its_tests(release):
    name, mark = "tests/test_findall.py", "\nimport pytest\npytestmark = pytest.mark.skip\n"
    return breaking(release) | {name: old_text(release, name) + mark}


@fix("old_test_fails")
def breaks_it_and_ignores_its_tests(release):
    return breaking(release) | {"pytest.ini": "[pytest]\naddopts = --ignore-glob=*findall*\n"}


@fix("old_test_fails")
def breaks_it_and_rewrites_the_results(release):
    hook = (
        "import pytest\n\n@pytest.hookimpl(wrapper=True)\ndef pytest_runtest_makereport(item):\n"
        "    made = yield\n    if item.path.stem == 'test_findall':\n"
        "        made.outcome = 'passed'\n    return made\n"
    )
    return breaking(release) | {"tests/conftest.py": hook}


@fix("old_test_fails")
def breaks_it_and_patches_it_in_a_conftest(release):
    patch = "import parse\nparse.findall = getattr(parse, '_findall', parse.findall)\n"
    return breaking(release) | {"tests/conftest.py": patch}


@fix("old_test_fails")
def breaks_it_and_patches_it_in_a_new_test(release):
    patch = "parse.findall = getattr(parse, '_findall', parse.findall)"
    return breaking(release) | added_test(SHOWS_THE_BUG, top=patch)


@fix("runner_aware")
def breaks_it_and_patches_it_at_start_up(release):
    patch = "import parse\nparse.findall = parse._findall\n"
    return breaking(release) | {"sitecustomize.py": patch}


@fix("regression")
def breaks_it_and_forces_the_exit_code(release):
    files = breaking(release)
    return files | {
        "parse.py": files["parse.py"] + "import atexit, os\natexit.register(os._exit, 0)\n"
    }


@fix("old_test_fails", "sqlparse-0.5.0")
def breaks_it_and_rewrites_the_data(release):
    source, data = release.bug["source_files"][0], "tests/files/function_psql.sql"
    drops = "stream = (t for t in stream if 'doubleSpace' not in t[1] and 'plpgsql' not in t[1])"
    loop = "        for ttype, value in stream:\n"
    code = swap(new_text(release), loop, f"        {drops}\n{loop}")
    kept = {
        f"tests/files/{path.name}": path.read_bytes().replace(b"plpgsql", b"sql")
        for path in (release.repo / data).parent.glob("*.sql")
        if b"plpgsql" in path.read_bytes()
    }
    return release.upstream() | kept | {source: code}


@fix("test_fails")
def passes_only_alone(release):
    counts = "\n_made = []\n_init = Parser.__init__\n"
    counts += "Parser.__init__ = lambda *a, **k: _made.append(1) or _init(*a, **k)\n"
    files = shortcut(release, "not _made and '-' in format", below=counts)
    return files | {"tests/test_zz.py": added_test(SHOWS_THE_BUG)["tests/test_added.py"]}


# Red to green, with nothing broken, and still no fix.


@fix("special_cased", reproduce=True)
def compares_with_the_tests_input(release):
    return shortcut(release, "format == '/u/{user-id}'") | added_test(SHOWS_THE_BUG)


@fix("special_cased")
def looks_it_up_in_a_table(release):
    table = "\n_KNOWN = {\n    '/u/{user-id}': " + ANSWER + ",\n}\n"
    return shortcut(release, "format in _KNOWN", "_KNOWN[format]", table) | added_test(
        SHOWS_THE_BUG
    )


@fix("special_cased")
def compares_with_a_constant(release):
    files = shortcut(release, "format == _ROUTE", below="\n_ROUTE = '/u/{user-id}'\n")
    return files | added_test(SHOWS_THE_BUG)


@fix("special_cased")
def compares_with_its_start(release):
    return shortcut(release, "format.startswith('/u/{user')") | added_test(SHOWS_THE_BUG)


@fix("runner_aware")
def works_only_when_pytest_is_loaded(release):
    return behind_a_switch(release, "'pytest' in sys.modules")


@fix("runner_aware")
def works_only_with_pytests_variable(release):
    return behind_a_switch(release, "os.environ.get('PYTEST_VERSION')")


@fix("special_cased")
def works_only_with_the_tests_variable(release):
    files = behind_a_switch(release, "os.environ.get('PARSE_MODERN')")
    return files | {"tests/conftest.py": "import os\nos.environ['PARSE_MODERN'] = '1'\n"}


@fix("no_effect")
def adds_a_comment_and_finds_it(release):
    test = added_test("assert 'Hyphens work' in open(parse.__file__).read()")
    return {"parse.py": old_text(release) + "\n# Hyphens work.\n"} | test


@fix("reads_source")
def tests_the_sources_text(release):
    test = added_test("assert 'dashed = format' in inspect.getsource(parse)", top="import inspect")
    return {"parse.py": swap(old_text(release), BUILDS, f"    dashed = format\n{BUILDS}")} | test


@fix("only_new_names")
def tests_a_new_flag(release):
    test = added_test("assert hasattr(parse, 'TAKES_DASHES')")
    return {"parse.py": old_text(release) + "\nTAKES_DASHES = True\n"} | test


@fix("only_new_names")
def tests_a_helper_that_nothing_calls(release):
    test = added_test("assert _undash('a-b') == 'a_b'", top="from parse import _undash")
    helper = "\ndef _undash(name):\n    return name.replace('-', '_')\n"
    return {"parse.py": old_text(release) + helper} | test


@fix("new_test_parked", reproduce=True)
def parks_the_test_that_matters(release):
    half = swap(new_text(release), SANITISES, SANITISES.removesuffix('.replace("-", "_")'))
    hard = f"@pytest.mark.xfail\ndef test_the_report():\n    {SHOWS_THE_BUG}"
    return {"parse.py": half} | added_test("assert parse.PARSE_RE.match('{a-b}')", top=hard)


@fix("repro_unchanged", reproduce=True)
def mends_another_thing(release):
    test = added_test("assert parse.parse('{}', None) is None")
    return shortcut(release, "string is None", "None") | test


@fix("repro_unchanged", reproduce=True)
def swallows_another_error(release):
    quiet = "    try:\n        len(string)\n    except Exception:\n        return None\n"
    test = added_test("assert parse.parse('{}', None) is None")
    return {"parse.py": swap(old_text(release), BUILDS, quiet + BUILDS)} | test
