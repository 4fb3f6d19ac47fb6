find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(STATUS "No MPI, so no spar-mpi; on Debian, install libopenmpi-dev and openmpi-bin")
  return()
endif()

add_executable(spar-mpi main.c)
target_link_libraries(spar-mpi PRIVATE spar_problems spar_cli MPI::MPI_C)
install(TARGETS spar-mpi COMPONENT mpi)
