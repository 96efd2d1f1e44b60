"""The compiled solvers and samplers. `odds/dispatch.py` picks one."""
