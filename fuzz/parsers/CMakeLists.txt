# spar's own hand-written parsers, as a program of parser-only problems: `spar-parsers fuzz`.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(spar-parsers ${sources})
target_link_libraries(spar-parsers PRIVATE spar_cli)

# The files that hold the parsers. What they call is linked as it is.
set(parsers timings/date.c json/lenient_json.c timings/timings.c timings/reading.c
            timings/result_file.c timings/google.c timings/google_json.c timings/google_console.c
            timings/hyperfine.c timings/go.c timings/cargo.c timings/criterion.c timings/pytest.c
            timings/catch2_console.c timings/catch2_xml.c timings/action_data.c
            judge/compare.c build/depfile.c build/reports.c base/pattern.c judge/java_source.c judge/settings.c base/words.c
            json/yaml_map.c target/project_file.c target/yaml_fields.c measure/callgrind.c
            shrink/token_moves.c shrink/token_sheet.c result/sanitizer_report.c
            result/fault_site.c ../fuzz/driver/afl_output.c ../fuzz/driver/lcov.c
            ../fuzz/driver/harness_entries.c)
file(GLOB format_sources RELATIVE ${PROJECT_SOURCE_DIR}/harness ${PROJECT_SOURCE_DIR}/harness/format/*.c)
list(APPEND parsers ${format_sources})
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/harness/)
spar_add_fuzz_target(spar-parsers SOURCES ${parsers})
if(TARGET spar-parsers-fuzz)
  target_link_libraries(spar-parsers-fuzz PRIVATE spar_cli)
endif()
