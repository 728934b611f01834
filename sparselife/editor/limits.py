"""What one editor may use."""

MIB = 1 << 20

WORLD_MEMORY = 512 * MIB

MAX_HISTORY_LENGTH = 1_000
HISTORY_MEMORY = 128 * MIB

MAX_UPLOAD_BYTES = 16 * MIB
MAX_INFLATED_UPLOAD_BYTES = 64 * MIB

MAX_LISTED_CELLS = 4_000_000  # in an uploaded list of cells, a cropped world or a downloaded RLE
MAX_SELECTED_CELLS = 1_000_000  # live ones, in a selection or a paste
MAX_STROKE_CELLS = 100_000
THUMBNAIL_SIDE = 56
MAX_VIEW_SIDE = 4096
MAX_ZOOM_OUT = 4096  # a pixel is at most 2 to this power cells wide

MAX_KEPT_BYTES = 2 * MIB  # twice this fits in a browser's storage

MAX_RANDOM_SIDE = 512
MAX_RANDOM_BOARD_CELLS = 2048 * 2048

IDENTIFY_GENERATIONS = 2_000
FATE_GENERATIONS = 100_000
IDENTIFY_SECONDS = 20
IDENTIFY_SECONDS_WITHOUT_THREADS = 5  # shorter, since the editor is frozen meanwhile
MAX_IDENTIFIED_CELLS = 100_000  # in a selection; the whole world may have any number

MAX_JSON_VALUES = 1_500_000  # more than any valid request to /api/next holds


def has_too_many_values(json: bytes) -> bool:
    """Checked before parsing, which turns each value of two bytes into about a hundred."""
    return sum(map(json.count, (b",", b"[", b":"))) > MAX_JSON_VALUES
