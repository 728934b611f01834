"""A rule file that is installed nowhere: states 1 and 2 change places, on a white background."""

SWAP = """@RULE Swap
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:none
var a={0,1,2}
var b=a
var c=a
var d=a
1,a,b,c,d,2
2,a,b,c,d,1
@COLORS
0 255 255 255
2 200 0 0
"""
