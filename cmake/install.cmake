# The installed prefix. No file in it names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Dependencies outside the system's folders, as in a conda environment, stay where they were found.
set_target_properties(mtbo_program mtbo_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mtbo_program)
install(TARGETS mtbo_library EXPORT mtbo FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# The library has no public dependency, so its exported target is the whole package file.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mtbo)
install(EXPORT mtbo NAMESPACE mtbo:: FILE mtboConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(mtboConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/mtboConfigVersion.cmake DESTINATION ${package_folder})

install(DIRECTORY configs DESTINATION ${CMAKE_INSTALL_DATADIR}/mtbo)
install(FILES packaging/mtbo.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME mtbo)

set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/mtbo)
install(DIRECTORY docs examples DESTINATION ${doc_folder} USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES CHANGELOG.md CITATION.cff DESTINATION ${doc_folder})
install(FILES LICENSE DESTINATION ${doc_folder} RENAME copyright)
