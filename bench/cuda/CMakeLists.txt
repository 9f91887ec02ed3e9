target_sources(tenon_bench PRIVATE cases.cc timing.cc)
target_link_libraries(tenon_bench PRIVATE tenon::cuda)
