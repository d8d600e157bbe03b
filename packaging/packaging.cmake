# What is installed beside the programs, and the settings of the Debian package.

install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The libraries that are part of the programs have their licences go wherever those do.
if(ILK_BUNDLED_LIBRARIES)
    install(DIRECTORY ${ILK_BUNDLED_LIBRARIES}/licences/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party)
else()
    install(FILES /usr/share/doc/libuv1-dev/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party
            RENAME libuv.txt OPTIONAL)
endif()

# The rest needs an ilk that runs here.
if(CMAKE_CROSSCOMPILING)
    return()
endif()

# The man pages and the completion scripts come from ilk's tables of options.
add_custom_command(OUTPUT man1/ilk.1 completion/ilk.bash completion/_ilk VERBATIM
                   DEPENDS ilk packaging/write-completion.cmake
                           packaging/completion/ilk.bash packaging/completion/_ilk
                   COMMAND ilk --generate man man1
                   COMMAND ${CMAKE_COMMAND} -DILK=$<TARGET_FILE:ilk>
                           -P ${PROJECT_SOURCE_DIR}/packaging/write-completion.cmake)
add_custom_target(manuals ALL DEPENDS man1/ilk.1)
install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 TYPE MAN COMPONENT manuals)
install(FILES ${PROJECT_BINARY_DIR}/completion/ilk.bash RENAME ilk COMPONENT manuals
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# Debian's zsh has one folder for what packages bring, and another for the rest.
install(CODE [[
    set(folder site-functions)
    if(CMAKE_INSTALL_PREFIX MATCHES "/usr$")
        set(folder vendor-completions)
    endif()
]] COMPONENT manuals)
install(FILES ${PROJECT_BINARY_DIR}/completion/_ilk COMPONENT manuals
        DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/\${folder}")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The ilk authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "IL assembler, disassembler and debugger for .NET")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "It takes an assembly and its PDB to IL text and back, and debugs at each IL instruction.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(REGEX REPLACE ".*\\.so\\." libcapstone CPACK_DEBIAN_PACKAGE_DEPENDS ${capstone})
include(CPack)
