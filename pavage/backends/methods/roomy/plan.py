"""The steps in order: a rough layout, then its gaps, its counts and its fault lines."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from pavage.backends.base import Run, TooLarge
from pavage.backends.methods.roomy.layout import Laid
from pavage.backends.methods.roomy.rough import Drafter
from pavage.backends.methods.roomy.shelves import shelved
from pavage.backends.methods.roomy.site import Site
from pavage.geometry import Board, Solution
from pavage.spec import Spec

# Each try starts afresh, with so many seconds for small boxes, and for repairs without headway.
_TRIES = ((0.15, 0.5), (0.8, 2.0), (4.0, 8.0), (20.0, 30.0))
_TRIES_FOR_BLOCKS, _HASTE = 2, 0.25  # on a bare board, so many have only this part of the latter
_SMALL_BOARD = 2_000  # cells; on a smaller board those times shrink with its area
_GIANT = 12  # times the area of the smallest piece whose stock is unlimited


def most_covered(spec: Spec) -> int:
    """What the areas alone allow."""
    unit = int(np.gcd.reduce([piece.area for piece in spec.pieces]))
    stock = sum(spec.area if p.high is None else p.high * p.area for p in spec.pieces)
    return min(spec.area - spec.area % unit, stock)


def _is_bare(spec: Spec) -> bool:
    return spec.area == spec.free.size and not spec.given


def _covered(site: Site) -> int:
    return int(np.count_nonzero(site.layout.owner >= 0))


def _lay_matching(site: Site) -> None:
    """Dominoes have a method of their own, which here heeds only where they may lie."""
    from pavage.backends.methods.matching.cell_graph import LinkGraph

    board, layout = site.board, site.layout
    graph = LinkGraph(board)
    if (graph.exposed & board.must_cover).any():
        raise TooLarge("the dominoes cannot cover the board")
    tiles = graph.tiles()
    tiles = tiles[~layout.pinned[tiles.cells[:, 0]] & site.permitted(tiles)]
    through_wall = (tiles.wraps & ~sum(1 << axis for axis in layout.wraps)) > 0
    site.pin(tiles[through_wall])
    site.stamp(Laid(tiles.cells[~through_wall, 0], tiles.form[~through_wall]))


def _new_site(board: Board) -> Site:
    """Giants that must be used are laid for good, if small pieces can fill in round them."""
    site, pieces = Site(board), board.spec.pieces
    filler = min((piece.area for piece in pieces if piece.high is None), default=None)
    if filler and board.spec.cover != "any" and not site.contacts and not board.spec.fault_free:
        giant = np.array([piece.area >= _GIANT * filler for piece in pieces])
        wanted = site.tallies.lack[: len(pieces)].clip(0) * giant
        if wanted.any() and (giants := shelved(site.layout, wanted, gap=0)):
            tiles = giants.on(board)
            site.pin(tiles[site.permitted(tiles)])
    return site


def _drafters(site: Site) -> list[Drafter]:
    """The nearer the rough layout is to the counts, the less is left to repair."""
    drafters, favourites = [Drafter(site, site.usable)], site.tallies.favourites()
    if site.spec.cover == "all" and not site.contacts and not favourites.all():
        drafters.insert(0, Drafter(site, favourites))
    return drafters


def _lay_without_search(site: Site, drafter: Drafter) -> bool:
    spec, tallies = site.spec, site.tallies
    rough = None
    if spec.cover == "any" or (spec.cover != "all" and all(p.high for p in spec.pieces)):
        counts = tallies.low if spec.cover == "any" else tallies.high
        wanted = (counts - tallies.total)[: tallies.pieces].clip(0)
        rough = shelved(site.layout, wanted, gap=int(bool(site.contacts)))
    if not rough and spec.dominoes_only and not site.contacts:
        rough = drafter.from_known_blocks() if _is_bare(spec) and not spec.forbid else None
        if not rough:
            _lay_matching(site)
            return True
    if rough := rough or drafter.from_known_blocks():
        site.stamp(rough)
    return rough is not None


def _needs_no_repair(site: Site) -> bool:
    spec, covered = site.spec, _covered(site)
    least = {"all": spec.area, "any": 0}.get(spec.cover, most_covered(spec))
    return covered >= least and not site.tallies.lack.any() and not spec.fault_free


def _given_tiles_clash(site: Site) -> bool:
    """No window would see it, since they are never lifted."""
    given = site.tiles()
    return not site.permitted(given).all() or any(c.is_broken(given) for c in site.contacts)


def _repaired(
    site: Site, run: Run, patience: float, seed: int, last_resort: bool
) -> Iterator[Solution]:
    """A solution, if the repairs succeed. Under `cover: most`, better ones follow."""
    from pavage.backends.methods.roomy.filling import fill
    from pavage.backends.methods.roomy.mender import Mender, Stuck
    from pavage.backends.methods.roomy.steering import cover_more, cross_faults, saturate, steer

    spec, mender = site.spec, Mender(site, run, patience, seed)
    with suppress(Stuck):
        if spec.cover == "all":
            # Where more kinds of block could leave no gaps at all, it soon goes back for those.
            hasty = _is_bare(spec) and not (last_resort or site.contacts)
            fill(Mender(site, run, patience * _HASTE, seed, forgives=False) if hasty else mender)
        else:
            steer(mender)
        if spec.fault_free:
            cross_faults(mender)
        steer(mender)
        if spec.cover in ("most", "maximal"):
            saturate(mender)
        yield site.solution()
        if spec.cover != "most":
            return
        best, needs_pieces = _covered(site), any(piece.low for piece in spec.pieces)
        if not (spec.constraints or spec.apart or spec.fault_free or needs_pieces):
            with suppress(Stuck):  # filling heeds none of those, but is the way to the bound
                fill(mender, left_over=spec.area - most_covered(spec))
            mender.made_headway()
        while best < most_covered(spec):
            if _covered(site) > best:
                best = _covered(site)
                yield site.solution()
            cover_more(mender)


def solutions(board: Board, run: Run, may_search: bool) -> Iterator[Solution]:
    """Each try that succeeds gives one, or under `cover: most` several."""
    site = _new_site(board)
    if _given_tiles_clash(site):
        return
    drafters, scale = _drafters(site), min(board.spec.area / _SMALL_BOARD, 1)
    for number, (for_boxes, patience) in enumerate(_TRIES):
        site = _new_site(board) if number else site
        drafters = drafters[-1:] if number else drafters
        laid = _lay_without_search(site, drafters[0])
        if not laid and may_search:
            run.foresee(scale * for_boxes, "a search for blocks")
            drafts = (drafter.draft(scale * for_boxes, number) for drafter in drafters)
            if rough := next(filter(None, drafts), None):
                site.stamp(rough)
        if board.spec.cover != "all":
            site.lift_surplus()
        if _needs_no_repair(site):
            yield site.solution()
            return
        if not may_search:
            run.foresee(np.inf, "repairing windows")
        seed = hash((run.seed or 0, number, run.patience is None)) % 2**63
        yield from _repaired(site, run, scale * patience, seed, number >= _TRIES_FOR_BLOCKS)
