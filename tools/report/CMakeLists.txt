target_sources(weir_tools PRIVATE cells.c compare.c comparison.c curve.c figure.c folder.c frame.c jobs.c measures.c
               memory.c page.c picture.c plan.c player.c probes.c quote.c results.c run_report.c sheet.c sketch.c
               spray.c unevenness.c view.c)

# The assembler embeds the page's style sheet and scripts in page.c.
set(page_sources page.css page.js painter.js player.js)
list(TRANSFORM page_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_source_files_properties(page.c TARGET_DIRECTORY weir_tools PROPERTIES OBJECT_DEPENDS "${page_sources}"
                            COMPILE_DEFINITIONS PAGE_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
