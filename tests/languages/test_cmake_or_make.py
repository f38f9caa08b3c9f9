"""Which build tests a project that has both a Makefile and CMake's lists."""

import pytest

from flow.languages import choose_runner, detect
from flow.languages.cmake.ctest import Ctest
from flow.languages.shared.checkout_files import OnDisk


@pytest.mark.parametrize(
    ("makefile", "is_make"),
    [
        ("test:\n\tcmake -B out -DWIDE=ON && ctest --test-dir out\n", True),
        ("test:\n\t$(CC) tests/till.c till.c && ./a.out\n", True),
        ("test:\n\t$(MAKE) -C tests\n", True),
        ("test:\n\t./check.sh\n", True),
        ("# Prefer cmake.\ntests: demo\ntest: tests\n\t./demo\n", False),
        ("# CMAKE generated file: DO NOT EDIT!\ntest:\n\t/usr/bin/ctest\n", False),
    ],
)
def test_make_is_taken_only_if_it_may_run_the_tests(tmp_path, makefile, is_make):
    (tmp_path / "CMakeLists.txt").write_text("enable_testing()\nadd_subdirectory(tests)\n")
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/CMakeLists.txt").write_text("add_test(NAME till COMMAND till)\n")
    (tmp_path / "Makefile").write_text(makefile)
    command = detect.test_command(tmp_path)
    assert (command == "make test", "ctest" in command) == (is_make, not is_make)


@pytest.mark.parametrize(
    ("recipe", "is_read"),
    [
        ("cd build && ctest", True),
        ("ctest --test-dir build || (cat build/log && exit 1)", True),
        ("ctest --test-dir build | tail", False),
        ("./other_tests && ctest --test-dir build", False),
        ("./other_tests", False),
    ],
)
@pytest.mark.parametrize("line", ["make test", "make -s test"])
def test_ctest_is_read_behind_a_target_that_tests_nothing_else(tmp_path, line, recipe, is_read):
    (tmp_path / "Makefile").write_text(f"test: all\n\t{recipe}\nall:\n\t@cmake --build build\n")
    command = choose_runner.read_command(line)
    assert (choose_runner.first_to_accept(command, OnDisk(tmp_path)) is Ctest) == is_read
