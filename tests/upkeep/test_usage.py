from forge_tui.upkeep.feedback import feedback
from forge_tui.upkeep.usage import read_usage


def test_feedback_is_counted_by_the_write_and_not_by_the_operation(project):
    project.add("D1", "Send mail from a queue")
    feedback(project.forge._snapshot(), "D1", "helped")
    assert read_usage(project.forge.location).helped == {}
    project.forge.feedback("d1", "helped")
    assert read_usage(project.forge.location).helped == {"D1": 1}
