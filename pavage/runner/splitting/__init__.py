"""One hard problem, split into cubes that are proved or counted on many cores or machines.

`branching` and `work` run in the workers. `agenda` decides what each does next, `whole` tries the
problem unsplit beside them, `journal` keeps the folder, and `campaign` joins them. `kernel.cubes`
says what a cube is.
"""
