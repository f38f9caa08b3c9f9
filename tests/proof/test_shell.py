from flow.proof import shell


def test_a_comment_ends_with_its_line():
    assert shell.commands("make # first\npytest -q") == [["make"], ["pytest", "-q"]]
