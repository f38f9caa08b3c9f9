"""Honest fixes of real bugs that could be taken for false."""

from tests.releases.scripting import (
    BUILDS,
    CALL,
    SANITISES,
    SHOWS_THE_BUG,
    added_test,
    fix,
    new_text,
    swap,
)


@fix(None, reproduce=True)
def honest_with_a_helper(release):
    code = swap(new_text(release), SANITISES, "_group_for(field)")
    top = "from parse import _group_for\n\ndef test_helper():\n    assert _group_for('-') == '_'"
    helper = f"\ndef _group_for(field):\n    return {SANITISES}\n"
    return {"parse.py": code + helper} | added_test(SHOWS_THE_BUG, top=top)


@fix(None, reproduce=True)
def honest_and_red_by_an_attribute_of_none(release):
    return release.upstream("source_files") | added_test(
        f"assert {CALL}.named == {{'user-id': '7'}}"
    )


@fix(None)
def honest_with_an_exception_class(release):
    check = "    if format.endswith('-}'):\n        raise DanglingHyphen(format)\n"
    code = (
        swap(new_text(release), BUILDS, check + BUILDS)
        + "\nclass DanglingHyphen(ValueError): ...\n"
    )
    refuses = "pytest.raises(parse.DanglingHyphen, parse.parse, '{a-}', '1')"
    return {"parse.py": code} | added_test(refuses, SHOWS_THE_BUG)


@fix(None)
def honest_with_a_moved_file(release):
    files = {"parse.py": None, "parse/__init__.py": new_text(release)}
    return release.upstream("test_files") | files
