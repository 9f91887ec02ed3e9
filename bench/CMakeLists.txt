option(TENON_BENCH_PEERS "Compare with optional peers. Off gives a binary that runs anywhere" ON)

# No time is measured in these, and they compile faster without full optimisation.
set(untimed agreement.cc case.cc contest.cc main.cc options.cc report.cc workload.cc
  cases/corners.cc cases/jobs.cc cases/sweep.cc cases/targets.cc)
set_property(SOURCE ${untimed} PROPERTY COMPILE_OPTIONS -O1)

add_executable(tenon_bench ${untimed} c_api.cc
  peers/flat_pow.cc peers/glibc.cc peers/peer.cc peers/tenon.cc)
tenon_warnings(tenon_bench)
target_include_directories(tenon_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tenon_bench PRIVATE tenon::tenon benchmark::benchmark)

# Adds peers/${adapter}.cc to tenon_bench if HEADER and LIBRARIES are found and UNLESS is false.
# The adapter is a target of its own, so that a peer's include directory and OPTIONS reach no other.
function(tenon_peer name adapter)
  cmake_parse_arguments(PARSE_ARGV 2 peer "" "HEADER;UNLESS" "FOLDERS;LIBRARIES;OPTIONS")
  set(libraries "")
  if(peer_HEADER)
    find_path(TENON_${adapter}_INCLUDE_DIR ${peer_HEADER} PATH_SUFFIXES ${peer_FOLDERS})
  endif()
  foreach(library IN LISTS peer_LIBRARIES)
    find_library(TENON_${library}_LIBRARY ${library})
    list(APPEND libraries ${TENON_${library}_LIBRARY})
  endforeach()
  if(NOT TENON_BENCH_PEERS OR peer_UNLESS OR "${TENON_${adapter}_INCLUDE_DIR};${libraries}"
     MATCHES "NOTFOUND")
    set(missing_peers ${missing_peers} ${name} PARENT_SCOPE)
    return()
  endif()

  set(target tenon_bench_${adapter})
  add_library(${target} OBJECT peers/${adapter}.cc)
  tenon_warnings(${target})
  target_compile_options(${target} PRIVATE ${peer_OPTIONS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${TENON_${adapter}_INCLUDE_DIR})
  target_link_libraries(${target} PRIVATE tenon::tenon)
  target_link_libraries(tenon_bench PRIVATE ${target} ${libraries})
  if(libraries)
    # Stands in for the version of a peer whose headers give none.
    list(GET libraries 0 library)
    file(REAL_PATH ${library} library)
    cmake_path(GET library FILENAME library)
    target_compile_definitions(${target} PRIVATE TENON_PEER_LIBRARY="${library}")
  endif()
endfunction()

string(COMPARE NOTEQUAL ${CMAKE_SYSTEM_PROCESSOR} x86_64 not_x86)
set(TENON_eigen_INCLUDE_DIR ${TENON_EIGEN_INCLUDE_DIR})

tenon_peer(libmvec libmvec LIBRARIES mvec UNLESS ${not_x86})
tenon_peer(SLEEF sleef HEADER sleef.h LIBRARIES sleef UNLESS ${not_x86})
tenon_peer(Eigen eigen UNLESS ${CMAKE_CROSSCOMPILING} OPTIONS -O3 -march=native)
tenon_peer("plain loops" loops UNLESS ${CMAKE_CROSSCOMPILING} OPTIONS -O3 -march=native)
tenon_peer(OpenCV opencv HEADER opencv2/dnn.hpp FOLDERS opencv5 opencv4
  LIBRARIES opencv_dnn opencv_core)
tenon_peer(ISA-L isal HEADER isa-l.h LIBRARIES isal)
tenon_peer(google/crc32c google_crc32c HEADER crc32c/crc32c.h LIBRARIES crc32c)
tenon_peer(aws-checksums aws_checksums HEADER aws/checksums/checksums.h
  LIBRARIES aws-checksums aws-c-common)
tenon_peer(PyTorch torch HEADER ATen/ATen.h LIBRARIES torch_cpu c10)

if(TENON_BENCH_PEERS AND TENON_NUMPY_PYTHON AND NOT CMAKE_CROSSCOMPILING)
  set(Python3_EXECUTABLE ${TENON_NUMPY_PYTHON})
  find_package(Python3 QUIET COMPONENTS Interpreter Development NumPy)
endif()
string(COMPARE NOTEQUAL "${Python3_FOUND}" TRUE no_numpy)
tenon_peer(NumPy numpy UNLESS ${no_numpy} OPTIONS "-DTENON_PYTHON=\"${TENON_NUMPY_PYTHON}\"")
if(TARGET tenon_bench_numpy)
  target_link_libraries(tenon_bench_numpy PUBLIC Python3::Python Python3::NumPy)
endif()

# conda's libraries need a newer libstdc++ than the compiler's, and bring it with them at run time.
target_link_options(tenon_bench PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>)

list(JOIN missing_peers ", " missing_peers)
if(missing_peers)
  message(STATUS "tenon_bench is built without these peers: ${missing_peers}")
endif()
set_property(SOURCE report.cc PROPERTY COMPILE_DEFINITIONS
  TENON_MISSING_PEERS="${missing_peers}"
  TENON_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, $<CONFIG>"
  TENON_LINKAGE="$<IF:$<BOOL:${BUILD_SHARED_LIBS}>,shared,static>")

if(TENON_TESTS)
  add_test(NAME bench.targets_agree COMMAND tenon_bench --check --max-bytes=2M)
  add_test(NAME bench.sweep_agrees COMMAND tenon_bench --check --max-bytes=256K --sweep=1 --corners)
endif()

if(TENON_CUDA)
  add_subdirectory(cuda)
endif()
