# spar_embed(TARGET NAME FILE...) gives TARGET a `const char NAME[]` that holds the files one after
# another and a NUL. Editing one of them makes the build configure again.
function(spar_embed target name)
  set(bytes "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} content HEX)
    string(APPEND bytes "${content}")
  endforeach()
  string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${bytes}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  file(CONFIGURE OUTPUT ${name}.c CONTENT "const char ${name}[] = {${bytes} 0};\n")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
endfunction()

# spar_embed_module(SOURCE MODULE) lets SOURCE take in the module's bytes; see process/embedded.h.
function(spar_embed_module source module)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${module}.so)
  add_custom_command(OUTPUT ${copy} DEPENDS ${module} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${module}> ${copy})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${copy}
                              COMPILE_DEFINITIONS "EMBEDDED_MODULE=\"${copy}\"")
endfunction()
