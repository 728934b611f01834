"""The signs of a pattern, as parts of regular expressions.

`splitting` cuts a text at `ANY` of them, and `skipped` warns of one in text that is not read.
"""

OPENER = r"(?i:\[M[0-9]\]|#MCell\b|#Life *+[0-9])"
NAME = r"(?i:! ?Name:)"
_ANY_HEADER = r"x\s*+=[^=\n]{0,1100}?[\s,;]++y\s*+="  # even if its numbers are damaged
_HEADER_AFTER_TEXT = r"[^#!\n]{1,200}?\bx *+= *+[0-9]++, *+y *+= *+[0-9]++(?=, *+rule| *+$)"
HEADER = f"(?i:{_ANY_HEADER}|{_HEADER_AFTER_TEXT})"
CODE = r"(?i:x[spq][0-9]++_|yl[0-9]++_|ov_[spq][0-9]|zz_[a-z]|pathological$)"
_LABEL = r"[^#!\n$]{0,200}?[:`] *+"
RUNS = rf"(?:{_LABEL})?(?=[0-9bo.A$]++)[\w.]*+\$[\w.$]*+(?=!)"  # with no header, even if damaged

# Runs in capitals, which spell states. A word in capitals must have a `$` or a count to be one.
_LETTERED = r"(?=[0-9.$p-y]*+[A-X])[0-9.$A-Xp-y]++"
_WITH_ROW_END, _WITH_COUNT = r"(?=[0-9.A-Xp-y]++\$)", r"(?=[.A-Xp-y]*+[1-9])"
_LONG = r"(?=[0-9.p-y]*+[A-NP-W])(?=\S{20})"  # and not a row drawn in `O` or `X`
STATE_ROWS = rf"{_WITH_ROW_END}{_LETTERED}(?<![0-9])(?=!)"
_STATE_ROW = rf"{_WITH_COUNT}{_LETTERED}(?<![0-9])(?=!)"
_FIRST_OF_STATE_LINES = rf"(?:{_WITH_ROW_END}|{_WITH_COUNT}{_LONG}){_LETTERED}(?= *+$)"
STATE_RUNS = rf"(?:{_LABEL})?{STATE_ROWS}|{_STATE_ROW}|{_FIRST_OF_STATE_LINES}"

ANY = rf"{OPENER}|{NAME}|{HEADER}|{CODE}|{RUNS}|{STATE_RUNS}"

# A word such as `.OO`, which has both a dead mark and a live one.
ROW = r"(?<!\S)(?=[OX*#]*+\.)(?=\.*+[OX*#])[.OX*#]{3,}+(?!\S)"
