# Every C file here is a plugin, built the way an outsider's is.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_custom_target(weir_plugins)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  weir_add_plugin(plugin_${name} ${source} OUTPUT_NAME ${name})
  set_target_properties(plugin_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                  ${PROJECT_BINARY_DIR}/${WEIR_LIBRARY_FOLDER}/plugins)
  install(TARGETS plugin_${name} DESTINATION ${WEIR_LIBRARY_FOLDER}/plugins)
  add_dependencies(weir_plugins plugin_${name})
endforeach()
