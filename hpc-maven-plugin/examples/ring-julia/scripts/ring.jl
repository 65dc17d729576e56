# Usage: ring-jl STEPS, or ring-jl --about
import Ring

ARGS == ["--about"] ? Ring.about() : Ring.main(parse(Int, only(ARGS)))
