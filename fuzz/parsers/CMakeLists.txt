# spar's own hand-written parsers, as a program of parser-only problems: `spar-parsers fuzz`.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(spar-parsers ${sources})
target_link_libraries(spar-parsers PRIVATE spar_cli)

# The files that hold the parsers. What they call is linked as it is.
set(parsers bench/readers/*.c harness/check/format/*.c bench/stats/date.c bench/stats/metric.c
            harness/base/json/lenient_json.c bench/stats/timings.c harness/check/icpc/compare.c
            harness/build/depfile.c harness/build/reports.c harness/base/pattern.c
            harness/check/programs/java_source.c harness/check/icpc/settings.c harness/base/words.c
            harness/base/json/yaml_map.c harness/target/project_file.c harness/target/yaml_fields.c
            bench/profile/*.c harness/target/rule_fields.c harness/faults/shrink/token_moves.c
            harness/faults/shrink/token_sheet.c harness/result/sanitizer_report.c
            harness/result/fault_site.c fuzz/driver/dictionary.c fuzz/driver/lcov.c
            fuzz/driver/harness_entries.c harness/result/blame.c harness/target/acceptance.c
            harness/result/growth.c harness/build/web_address.c)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB parsers CONFIGURE_DEPENDS ${parsers})
spar_add_fuzz_target(spar-parsers SOURCES ${parsers})
if(TARGET spar-parsers-fuzz)
  target_link_libraries(spar-parsers-fuzz PRIVATE spar_cli)
endif()
