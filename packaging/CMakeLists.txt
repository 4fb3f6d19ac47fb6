# What `cmake --install` and CPack ship. Nothing installed names its own prefix, so the tree can move.
include(CMakePackageConfigHelpers)

install(TARGETS spar spar_public spar_harness_runtime)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/harness/include/ TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/corpora DESTINATION ${CMAKE_INSTALL_DATADIR}/spar)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC
        REGEX "/(build[^/]*|spar-out)$" EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC OPTIONAL)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spar)
configure_package_config_file(spar-config.cmake.in spar-config.cmake
  INSTALL_DESTINATION ${cmake_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(spar-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spar-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/spar-config-version.cmake
              ${PROJECT_SOURCE_DIR}/cmake/SparStamp.cmake
        DESTINATION ${cmake_folder})

file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN SPAR_LINKED " " linked)
configure_file(spar.pc.in spar.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spar.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# What `spar verify SOURCES...` builds with; harness/build/toolchain.h reads it.
function(spar_write_toolchain path include library runtime harness_runtime)
  set(lines "include=${include}" "library=${library}" "runtime=${runtime}"
            "harness_runtime=${harness_runtime}")
  foreach(flag IN LISTS SPAR_LINKED)
    list(APPEND lines "link=${flag}")
  endforeach()
  _spar_fuzz_runtime_files(files)
  list(FILTER files INCLUDE REGEX "\\.c$")
  foreach(file IN LISTS files)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    list(APPEND lines "runtime_file=${file}")
  endforeach()
  list(JOIN lines "\n" text)
  file(GENERATE OUTPUT ${path} CONTENT "${text}\n")
endfunction()

spar_write_toolchain(${PROJECT_BINARY_DIR}/share/spar/toolchain ${PROJECT_SOURCE_DIR}/harness/include
                     $<TARGET_FILE:spar_public> ${PROJECT_SOURCE_DIR} $<TARGET_FILE:spar_harness_runtime>)
file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_DATADIR}/spar ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_DATADIR}/spar ${CMAKE_INSTALL_FULL_LIBDIR})
spar_write_toolchain(${CMAKE_CURRENT_BINARY_DIR}/toolchain ${to_include} ${to_library}/libspar.a
                     ${to_library}/cmake/spar/fuzz-runtime ${to_library}/libspar-fuzz.a)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/toolchain DESTINATION ${CMAKE_INSTALL_DATADIR}/spar)
add_dependencies(spar spar_public spar_harness_runtime)

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(spar_describe describe.c)
  target_link_libraries(spar_describe PRIVATE spar_cli)
  set_target_properties(spar_describe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_custom_command(OUTPUT spar.1 commands.md spar.bash VERBATIM
    DEPENDS spar_describe spar.1.in commands.md.in spar.bash.in
    COMMAND spar_describe markdown ${CMAKE_CURRENT_SOURCE_DIR}/commands.md.in commands.md
    COMMAND spar_describe man ${CMAKE_CURRENT_SOURCE_DIR}/spar.1.in spar.1
    COMMAND spar_describe bash ${CMAKE_CURRENT_SOURCE_DIR}/spar.bash.in spar.bash)
  add_custom_target(spar_manual ALL DEPENDS spar.1 commands.md spar.bash)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spar.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spar.bash RENAME spar
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

# spar-mpi is a package of its own, so that spar does not depend on MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The spar project")
set(CPACK_PACKAGE_DESCRIPTION "Checks solvers against references, shrinks what fails, fuzzes parsers,
and keeps a history of benchmarks.")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/Depends.cmake)
set(CPACK_SPAR_BENCHMARK_LIBRARY ${SPAR_BENCHMARK_LIBRARY})
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME spar)
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "afl++, clang, libclang-rt-dev, llvm, g++, libdw1")
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "bash-completion, cmake, gdb, git, g++-aarch64-linux-gnu, libarchive13, nasm, pkg-config, python3, qemu-user, valgrind")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "spar (= ${PROJECT_VERSION}), openmpi-bin")
include(CPack)
