"""The flow: the machine, one module a step, and the loop that drives them."""
