"""The steps of a battle, and their compiler.

Rules describe a battle with the classes of `steps`. For each mix of units that meets, `compiler` has `cache_key` reduce
the units to what matters, and `codegen` write the program, with `unit_states` and `order_of_loss` to say what each step
does. The result is a `compiled.CompiledBattle`, which play and the odds both run. `toml` reads steps from files.
"""
