"""What the registered command runs, under `python -I -S`. Settings files name it: never move it.

Python compiles a script on every run, so keep it tiny.
"""

import sys

sys.path.append(__file__.rsplit("/", 2)[0])
try:
    from remit.quickstart import load_hook

    main = load_hook()
except Exception:
    import runpy

    runpy.run_path(sys.path[-1] + "/remit/damaged.py")
else:
    main(sys.argv[1:])
