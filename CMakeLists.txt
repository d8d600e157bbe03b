cmake_minimum_required(VERSION 3.20)
# The one place that has the version. The programs, the packages and the extension take it from here.
project(ilk VERSION 0.2.0 LANGUAGES C)

option(ILK_WERROR "Treat warnings as errors" OFF)
option(ILK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ILK_UNIT_TESTS "Build the unit tests, which need cmocka" OFF)
option(ILK_FUZZ "Build the libFuzzer program, with clang; implies ILK_SANITIZE" OFF)

set(ILK_BUNDLED_LIBRARIES "" CACHE PATH "Where ports/build.sh has built the libraries, for a package")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Otherwise CMake pads the search path of a built program with empty entries, and the loader takes
# those for the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(GNUInstallDirs)
include(ports/platform.cmake)

add_compile_definitions(ILK_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
                    -Wvla -Wundef -Werror=unused-result)
if(ILK_WERROR)
    add_compile_options(-Werror)
endif()
if(ILK_SANITIZE OR ILK_FUZZ)
    add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
    # The runtime's debugging library throws C++ exceptions, which ASan can follow only if the C++
    # library is loaded from the start.
    link_libraries(-Wl,--push-state,--no-as-needed,-l:libstdc++.so.6,--pop-state)
elseif(NOT CMAKE_CROSSCOMPILING)
    # The layers call each other's small functions for every instruction.
    include(CheckIPOSupported)
    check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()

find_package(Threads REQUIRED)

# The C files in some folders of src/, without those for other systems.
function(list_sources result)
    list(TRANSFORM ARGN REPLACE ".+" "src/\\0/*.c")
    file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${ARGN})
    list(FILTER sources EXCLUDE REGEX "^src/(base|os|host|target|agent)(/.*)?/(${other_systems})/")
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# A static library of such files, but for those that match EXCEPT. Each of NEEDS is LIBRARY:HEADER, and
# either may be left out.
function(add_folders_library name)
    cmake_parse_arguments(PARSE_ARGV 1 its "" "EXCEPT" "FOLDERS;NEEDS")
    list_sources(sources ${its_FOLDERS})
    list(FILTER sources EXCLUDE REGEX "${its_EXCEPT}")
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC src)
    foreach(need ${its_NEEDS})
        if(need MATCHES ":(([A-Za-z]+).*)")
            find_path(${CMAKE_MATCH_2}_INCLUDE_DIR ${CMAKE_MATCH_1} PATH_SUFFIXES ncursesw REQUIRED)
            target_include_directories(${name} SYSTEM PUBLIC ${${CMAKE_MATCH_2}_INCLUDE_DIR})
        endif()
        if(need MATCHES "^([^:]+)")
            find_library(${CMAKE_MATCH_1}_LIBRARY ${CMAKE_MATCH_1} REQUIRED)
            target_link_libraries(${name} PUBLIC ${${CMAKE_MATCH_1}_LIBRARY})
        endif()
    endforeach()
endfunction()

# libuv is linked statically where it can be, since loading it would slow the start of every command.
find_library(uv_LIBRARY NAMES libuv_a.a libuv.a uv REQUIRED)

# The tools' library: the disassembler, the assembler, the checker and the rest, with no debugger.
add_folders_library(ilk_tools FOLDERS base os format arch host syntax analysis text inline ngen patch
                    EXCEPT "/os/interactive/"
                    NEEDS deflate:libdeflate.h mbedcrypto:mbedtls/rsa.h jansson:jansson.h uv:uv.h
                          Zydis:Zydis/Zydis.h :xxhash.h :capstone/capstone.h)
target_link_libraries(ilk_tools PUBLIC Threads::Threads ${system_libraries})

# ilk loads Capstone itself: a package's own copy, or else the system's, by the name that outlasts updates.
if(ILK_BUNDLED_LIBRARIES)
    set(capstone libcapstone${CMAKE_SHARED_LIBRARY_SUFFIX})
    configure_file(${ILK_BUNDLED_LIBRARIES}/lib/${capstone} ${capstone} COPYONLY)
    install(PROGRAMS ${PROJECT_BINARY_DIR}/${capstone} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/ilk)
    target_compile_definitions(ilk_tools PRIVATE ZYDIS_STATIC_BUILD ZYCORE_STATIC_BUILD)
else()
    find_library(capstone_LIBRARY libcapstone${CMAKE_SHARED_LIBRARY_SUFFIX} REQUIRED)
    file(REAL_PATH ${capstone_LIBRARY} capstone)
    string(REGEX REPLACE "(\\.so\\.[0-9]+).*" "\\1" capstone ${capstone})
endif()
set_source_files_properties(src/arch/capstone.c PROPERTIES COMPILE_DEFINITIONS
                            CAPSTONE_LIBRARY="${capstone}")
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/ilk)
set_source_files_properties(src/os/real_path.c PROPERTIES COMPILE_DEFINITIONS
                            ILK_LIBRARY_FOLDER="${library_folder}")

# A program takes only the commands that it calls. So one that calls none of the debugger's commands
# links without ilk_debugger.
if(has_debugger)
    add_folders_library(ilk_commands FOLDERS cli EXCEPT "main\\.c$|no_debugger")
else()
    add_folders_library(ilk_commands FOLDERS cli EXCEPT "main\\.c$|/debugger/")
endif()
target_link_libraries(ilk_commands PUBLIC ilk_tools)

add_executable(ilk src/cli/main.c)
target_link_libraries(ilk PRIVATE ilk_commands)
install(TARGETS ilk)

if(has_debugger)
    add_folders_library(ilk_debugger FOLDERS os/interactive target debug console dap EXCEPT "^$"
                        NEEDS ${terminal_libraries})
    target_link_libraries(ilk_debugger PUBLIC ilk_tools)
    target_link_libraries(ilk PRIVATE ilk_debugger)

    # The debugged program loads this, so it needs only the C library, and never a sanitizer's.
    list_sources(agent_sources agent)
    add_library(ilk-agent MODULE ${agent_sources})
    target_include_directories(ilk-agent PRIVATE src)
    target_compile_definitions(ilk-agent PRIVATE
                               AGENT_EXPORT=$<IF:$<BOOL:${WIN32}>,dllexport,visibility\("default"\)>)
    target_compile_options(ilk-agent PRIVATE -fvisibility=hidden -fno-sanitize=all)
    set_target_properties(ilk-agent PROPERTIES LINK_OPTIONS ""
                          LINK_LIBRARIES Threads::Threads)
    add_dependencies(ilk ilk-agent)
    install(TARGETS ilk-agent DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/ilk)
    set_source_files_properties(src/target/cordebug/agent.c PROPERTIES COMPILE_DEFINITIONS
                                AGENT_NAME="$<TARGET_FILE_NAME:ilk-agent>")
endif()

# These have Microsoft's names, so they live in a folder of their own, where they shadow nothing.
foreach(tool ilasm ildasm)
    add_executable(${tool} src/cli/${tool}_main.c)
    target_link_libraries(${tool} PRIVATE ilk_commands)
    set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY compat)
    install(TARGETS ${tool} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/ilk/compat)
endforeach()

include(packaging/packaging.cmake)
if(system STREQUAL linux AND NOT CMAKE_CROSSCOMPILING)
    include(tests/fuzz/fuzz.cmake)
    add_executable(bare_debugger EXCLUDE_FROM_ALL bench/bare_debugger.c)
    target_link_libraries(bare_debugger PRIVATE ilk_debugger)
endif()

# tests/test_units.py runs these.
if(ILK_UNIT_TESTS)
    find_library(cmocka_LIBRARY cmocka REQUIRED)
    file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/*_test.c)
    foreach(source ${unit_tests})
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE ilk_tools ${cmocka_LIBRARY})
    endforeach()
    target_link_libraries(abilities_test PRIVATE ilk_debugger)
    # This one takes every object of the tools' library, so it links only if none needs the debugger.
    target_link_options(library_test PRIVATE
                        -Wl,--whole-archive,$<TARGET_FILE:ilk_tools>,--no-whole-archive)
    add_executable(spill_census tests/tools/spill_census.c)
    target_link_libraries(spill_census PRIVATE ilk_tools)
endif()
