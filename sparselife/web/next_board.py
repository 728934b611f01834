"""`POST /api/next`: one generation of a board whose cells are numbered from 1, row by row."""

import asyncio
from itertools import islice
from typing import Annotated

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from starlette.requests import ClientDisconnect

from sparselife.editor.jobs import in_thread
from sparselife.editor.limits import MAX_JSON_VALUES, MIB, has_too_many_values
from sparselife.pattern import Pattern
from sparselife.rule import LIFE, Rule
from sparselife.rules.grids import PLANE, TORUS, Grid
from sparselife.support.limits import brief

MAX_BODY_BYTES = 8 << 20
MAX_BOARD_CELLS = 1_000_000
MAX_BOARD_SIDE = 10**18
_TOO_LARGE, _UNPROCESSABLE, _UNAVAILABLE = 413, 422, 503
_FAULTS_NAMED = 5

Side = Annotated[int, Field(ge=1, le=MAX_BOARD_SIDE)]


class Board(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    width: Side
    height: Side
    cells: Annotated[list[int], Field(max_length=MAX_BOARD_CELLS, fail_fast=True)]
    wrap: bool = False

    @model_validator(mode="before")
    @classmethod
    def _keep_few_unknown_fields(cls, body: object) -> object:
        """Pydantic would describe every one, at over a kilobyte each, and only a few are named."""
        if not isinstance(body, dict):
            return body
        known = cls.model_fields.keys()
        unknown = islice((name for name in body if name not in known), _FAULTS_NAMED)
        return {name: body[name] for name in (*known, *unknown) if name in body}


async def respond(request: Request) -> JSONResponse:
    try:
        body = await _read_body(request)
        async with request.app.state.board_workers:
            work = in_thread(lambda: JSONResponse({"cells": _next_cells(_parse(body))}))
            return await asyncio.wrap_future(work)
    except (ClientDisconnect, asyncio.CancelledError):  # uvicorn would print a traceback
        raise HTTPException(_UNAVAILABLE, "the request was cut short") from None


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(_TOO_LARGE, f"the body is over {MAX_BODY_BYTES // MIB} MiB")
    return bytes(body)


def _parse(body: bytes) -> Board:
    if has_too_many_values(body):
        raise HTTPException(
            _UNPROCESSABLE,
            f"body: over {MAX_JSON_VALUES:,} keys and values; a board has four fields and at "
            f"most {MAX_BOARD_CELLS:,} cells",
        )
    try:
        board = Board.model_validate_json(body)
    except ValidationError as error:
        faults = [f"{_place(fault['loc'])}: {fault['msg']}" for fault in error.errors()]
        raise HTTPException(_UNPROCESSABLE, "; ".join(faults[:_FAULTS_NAMED])) from None
    last = board.width * board.height
    for index, number in enumerate(board.cells):
        if not 1 <= number <= last:
            raise HTTPException(
                _UNPROCESSABLE,
                f"cells[{index}]: cell {brief(number)} is outside the {board.width} x "
                f"{board.height} board, whose cells are 1 to {last}",
            )
    return board


def _place(path: tuple[int | str, ...]) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else key[:40] for key in path) or "body"


def _next_cells(board: Board) -> list[int]:
    width = board.width
    grid = Grid(TORUS if board.wrap else PLANE, width, board.height)
    left, top = grid.corner
    cells = ((left + (n - 1) % width, top + (n - 1) // width) for n in board.cells)
    pattern = Pattern(cells, Rule.parse(LIFE).with_grid(grid))
    return sorted((y - top) * width + x - left + 1 for x, y in pattern.step())
