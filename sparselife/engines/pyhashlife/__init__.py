"""The `pyhashlife` engine: HashLife in pure Python. Read `algorithm` first.

`leaves` says what the smallest squares must do, and `bitwise` and `bytewise` do it for two states
and for more. `engine` chooses the jumps and minds the memory.
`loading` puts cells in, and `queries` reads them out.
"""
