"""WordprocessingML (ECMA-376 Part 1, §17) to the model, for one profile.

Every element is handled, ignored on purpose, or reported. There is no fourth outcome.
"""
