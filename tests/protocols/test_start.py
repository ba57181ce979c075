"""What every protocol shares: its options, and the formats of its result."""

import inspect

import click
import pytest
from saying import rejects

import tribunal
from tribunal import protocols
from tribunal.cli import output
from tribunal.cli.group import tribunal as group
from tribunal.protocols.start import Options


@pytest.mark.parametrize("name", protocols.NAMES)
def test_each_shared_option_is_a_flag_and_a_named_keyword(name):
    flags = {each.name for each in group.commands[name].params if isinstance(each, click.Option)}
    assert Options.__annotations__.keys() - flags == {"progress"}
    assert Options.__annotations__.keys() <= inspect.signature(getattr(tribunal, name)).parameters.keys()


def test_a_misspelt_keyword_is_refused_before_any_call(lab):
    lab.seat(ann=rejects(), bob=rejects())
    with pytest.raises(TypeError, match="max_call"):
        tribunal.panel("brief.md", max_call=1)
    assert not lab.calls("ann")


def test_json_is_short_for_its_format_and_the_summary_is_the_default(lab):
    lab.seat(ann=rejects(), bob=rejects())
    assert lab.run("panel", "brief.md", "--format", "json").json == lab.run("show", "--json").json
    assert lab.run("show").out == lab.run("show", "--format", "summary").out == lab.run("resume").out
    assert lab.run("show", "--format", "yaml").refused("yaml", *output.FORMATS)
