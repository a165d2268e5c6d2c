! A product and a sum on Fortran arrays, on the GPU if there is one.
program gemm
  use spanwise
  implicit none
  type(spanwise_queue) :: queue
  real :: a(2, 2), b(2, 2), c(2, 2), total

  a = reshape([1, 3, 2, 4], [2, 2])
  b = reshape([5, 7, 6, 8], [2, 2])
  call spanwise_queue_create(queue)
  call spanwise_gemm(queue, a, b, c)
  total = spanwise_sum(queue, c)
  call spanwise_queue_destroy(queue)
  print "(4(i0, 1x), 'sum ', i0)", nint(transpose(c)), nint(total)
end program
