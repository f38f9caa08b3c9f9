from flow.proof.runners.tap import Tape

RUNNERS = (Tape,)
