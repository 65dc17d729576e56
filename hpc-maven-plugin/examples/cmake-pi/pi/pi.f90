! Each rank integrates 4 / (1 + x^2) over its share of [0, 1].
module integrand
  use iso_c_binding
  implicit none

  interface
    real(c_double) function simpson(f, a, b, panels) bind(c)
      import
      type(c_funptr), value :: f
      real(c_double), value :: a, b
      integer(c_int), value :: panels
    end function
  end interface

contains

  real(c_double) function curve(x) bind(c)
    real(c_double), value :: x
    curve = 4 / (1 + x**2)
  end function
end module

program pi
  use integrand
  use mpi
  implicit none
  integer :: rank, ranks, status
  real(c_double) :: share, total

  call mpi_init(status)
  call mpi_comm_rank(mpi_comm_world, rank, status)
  call mpi_comm_size(mpi_comm_world, ranks, status)
  share = simpson(c_funloc(curve), real(rank, c_double) / ranks, real(rank + 1, c_double) / ranks, 200)
  call mpi_reduce(share, total, 1, mpi_double_precision, mpi_sum, 0, mpi_comm_world, status)
  if (rank == 0) print '(a, i0, a, f18.16)', 'ranks=', ranks, ' pi=', total
  call mpi_finalize(status)
end program
