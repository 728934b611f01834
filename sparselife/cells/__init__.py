"""The forms in which cells travel between files, engines and pictures. Read `data` first."""
