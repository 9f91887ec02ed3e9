# Plain C++ that needs no CUDA toolkit. tenon::cuda and the tests' host launcher both build it.
set(tenon_cuda_backend_sources
  checksum.cc convert.cc crc32c.cc join.cc memory.cc move.cc mover.cc negative.cc pow.cc runtime.cc
  shift.cc stream.cc transfer.cc transpose.cc)
list(TRANSFORM tenon_cuda_backend_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
