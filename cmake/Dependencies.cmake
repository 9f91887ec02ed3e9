# tenon uses only the headers of Highway and Eigen, so its users link neither.
find_package(Threads REQUIRED)
find_path(TENON_HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_path(TENON_EIGEN_INCLUDE_DIR Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
