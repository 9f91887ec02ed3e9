add_subdirectory(cuda)
add_subdirectory(interop)
add_subdirectory(packaging)
