"""
Diffusion around a ring of cells, shared out among MPI ranks.

A real project would use MPI.jl. This one needs no download: it reads the preferences that MPI.jl
reads, and calls the library that they name.
"""
module Ring

import Libdl

const CELLS = 64
const MPI_PREFERENCES = Base.UUID("3da0fdf6-3ccc-4f1b-acd9-58baa6c99267")
const MPI = Base.get_preferences(MPI_PREFERENCES)
foreach(key -> Base.record_compiletime_preference(MPI_PREFERENCES, key), keys(MPI))

# Open MPI's handles are addresses, and MPICH's are numbers.
const OPEN_MPI = MPI["abi"] == "OpenMPI"
const Handle = OPEN_MPI ? Ptr{Cvoid} : Cint
world(library) = OPEN_MPI ? Libdl.dlsym(library, :ompi_mpi_comm_world) : Cint(0x44000000)
double(library) = OPEN_MPI ? Libdl.dlsym(library, :ompi_mpi_double) : Cint(0x4c00080b)

about() = foreach(key -> println(key, " ", MPI[key]), ("binary", "abi", "libmpi"))

function main(steps::Int)
    library = Libdl.dlopen(MPI["libmpi"]::String, Libdl.RTLD_LAZY | Libdl.RTLD_GLOBAL)
    comm, type, rank, size = world(library), double(library), Ref{Cint}(), Ref{Cint}()
    @ccall MPI_Init(C_NULL::Ptr{Cvoid}, C_NULL::Ptr{Cvoid})::Cint
    @ccall MPI_Comm_rank(comm::Handle, rank::Ref{Cint})::Cint
    @ccall MPI_Comm_size(comm::Handle, size::Ref{Cint})::Cint
    CELLS % size[] == 0 || error("$(size[]) ranks cannot share $CELLS cells evenly")
    share = CELLS ÷ size[]
    cells = [Float64(i * i % 17) for i in 0:CELLS-1]
    for _ in 1:steps
        own = [(cells[mod1(i - 1, CELLS)] + 2cells[i] + cells[mod1(i + 1, CELLS)]) / 4
               for i in rank[]*share+1:(rank[]+1)*share]
        @ccall MPI_Allgather(own::Ptr{Float64}, share::Cint, type::Handle,
            cells::Ptr{Float64}, share::Cint, type::Handle, comm::Handle)::Cint
    end
    rank[] == 0 && println("peak=", maximum(cells))
    @ccall MPI_Finalize()::Cint
end

precompile(main, (Int,))
precompile(about, ())

end
