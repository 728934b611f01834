"""Writing Documents: the formats, joined to the compiled code that speeds them up."""

from functools import partial

from sparselife import formats
from sparselife.engines.registry import find_accelerator

write = partial(formats.write, find_accelerator=find_accelerator)
render = partial(formats.render, find_accelerator=find_accelerator)
