"""Compiled: running and sampling the population, without a return to Python for each sample."""

from sparselife.engines.native.dialect import exported
from sparselife.engines.tiles import state
from sparselife.engines.tiles.cells import count_cells
from sparselife.engines.tiles.state import Sampler, Tiles
from sparselife.engines.tiles.stepping import advance


@exported
def take_samples(world: Tiles, sampler: Sampler, budget: int) -> int:
    """Carry on for about `budget` visits. `remaining` counts down to the next sample."""
    while budget > 0:
        outcome = advance(world, budget, 0)
        if world.remaining and outcome == state.ASLEEP:
            continue
        if world.remaining:
            return outcome
        population, taken = count_cells(world), sampler.taken
        repeated = taken > 0 and sampler.samples[taken - 1] == population
        sampler.samples[taken], sampler.taken = population, taken + 1
        sampler.equal = sampler.equal + 1 if repeated else 1
        world.remaining = sampler.stride
        if taken + 1 == sampler.count or sampler.equal == sampler.steady:
            return state.DONE
        if population > sampler.most:
            return state.DONE
        budget -= world.last_visits * sampler.stride // 2 + world.used
    return state.PAUSED
