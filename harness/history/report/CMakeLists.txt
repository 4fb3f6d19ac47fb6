spar_harness_library(report USES spar_history spar_output)

spar_embed(spar_report page_html page/page.html)
spar_embed(spar_report page_style page/page.css)
spar_embed(spar_report page_script page/dom.js page/address.js page/charts.js page/history.js page/flame.js
           page/attention.js page/scaling.js page/benchmarks.js page/findings.js page/two_runs.js
           page/changes.js page/main.js)

# A copy rather than a link, since bisecting replaces the checkout's own.
include(GNUInstallDirs)
configure_file(${PROJECT_SOURCE_DIR}/scripts/nightly-bisect ${PROJECT_BINARY_DIR}/share/spar/bisect COPYONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/share/spar/bisect DESTINATION ${CMAKE_INSTALL_DATADIR}/spar)
