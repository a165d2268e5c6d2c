! Linked by the Fortran compiler, with kernels of its own, of an archive and of a shared library.
! Usage: mixed cpu|gpu
program mixed
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_c_binding
  use spanwise
  implicit none
  abstract interface
    integer(c_int) function check(on_device) bind(c)
      import :: c_int
      integer(c_int), value :: on_device
    end function
  end interface
  procedure(check), bind(c) :: chain, own_chain, product_errors
  type(spanwise_queue) :: queue
  character(3) :: device
  integer(c_int) :: on_device
  integer :: errors
  real :: c(2, 2)

  !$ error stop "an OpenMP flag reached a Fortran source"
  call get_command_argument(1, device)
  on_device = merge(1, 0, device == "gpu")
  call spanwise_queue_create(queue, merge(spanwise_gpu, spanwise_cpu, device == "gpu"))
  c = ieee_value(0.0, ieee_quiet_nan)
  call spanwise_gemm(queue, reshape([1., 3., 2., 4.], [2, 2]), reshape([5., 7., 6., 8.], [2, 2]), c)
  call spanwise_queue_destroy(queue)

  errors = count(c /= reshape([19, 43, 22, 50], [2, 2])) + product_errors(on_device)
  errors = errors + count([chain(on_device), own_chain(on_device)] /= [1, 3])
  print "('mixed languages on the ', a, ': ', i0, ' wrong')", device, errors
  if (errors /= 0) error stop
end program
