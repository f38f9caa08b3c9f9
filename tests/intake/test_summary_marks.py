from flow.intake.summary import tidy


def test_a_heading_mark_does_not_shield_a_prefix():
    assert tidy("## Bug: it breaks") == "it breaks"
