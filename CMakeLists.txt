cmake_minimum_required(VERSION 3.20)
# The one place that has the version. The programs, the packages and the extension take it from here.
project(ilk VERSION 0.2.0 LANGUAGES C)

option(ILK_WERROR "Treat warnings as errors" OFF)
option(ILK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ILK_UNIT_TESTS "Build the unit tests, which need cmocka" OFF)
option(ILK_FUZZ "Build the libFuzzer program, with clang; implies ILK_SANITIZE" OFF)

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

add_compile_definitions(_GNU_SOURCE ILK_VERSION="${PROJECT_VERSION}")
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
else()
    # The layers call each other's small functions for every instruction.
    include(CheckIPOSupported)
    check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()

find_package(Threads REQUIRED)
find_path(mbedtls_INCLUDE_DIR mbedtls/rsa.h REQUIRED)

# A static library of the C files in some folders of src/, with the third-party libraries it needs.
function(add_folders_library name)
    cmake_parse_arguments(PARSE_ARGV 1 its "" "" "FOLDERS;NEEDS")
    list(TRANSFORM its_FOLDERS REPLACE ".+" "src/\\0/*.c")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${its_FOLDERS})
    list(FILTER sources EXCLUDE REGEX "main\\.c$")
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC src)
    target_include_directories(${name} SYSTEM PRIVATE ${mbedtls_INCLUDE_DIR})
    foreach(library ${its_NEEDS})
        find_library(${library}_LIBRARY ${library} REQUIRED)
        target_link_libraries(${name} PUBLIC ${${library}_LIBRARY})
    endforeach()
endfunction()

# libuv is linked statically where it can be, since loading it would slow the start of every command.
find_library(uv_LIBRARY NAMES libuv_a.a libuv.a uv REQUIRED)

# The tools' library: the disassembler, the assembler, the checker and the rest, with no debugger.
add_folders_library(ilk_tools FOLDERS base os format arch host syntax analysis text inline ngen
                    NEEDS deflate mbedcrypto jansson uv Zydis)
target_link_libraries(ilk_tools PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m)

add_folders_library(ilk_debugger FOLDERS target debug console dap NEEDS edit ncursesw)
target_link_libraries(ilk_debugger PUBLIC ilk_tools)

# A program takes only the commands that it calls. So one that calls none of the debugger's commands
# links without ilk_debugger.
add_folders_library(ilk_commands FOLDERS cli)
target_link_libraries(ilk_commands PUBLIC ilk_tools)
add_link_options(-Wl,--as-needed)

add_executable(ilk src/cli/main.c)
target_link_libraries(ilk PRIVATE ilk_commands ilk_debugger)

include(GNUInstallDirs)
install(TARGETS ilk)

# The debugged program loads this, so it needs only the C library, and never a sanitizer's.
file(GLOB agent_sources CONFIGURE_DEPENDS src/agent/*.c)
add_library(ilk-agent MODULE ${agent_sources})
target_include_directories(ilk-agent PRIVATE src)
target_compile_options(ilk-agent PRIVATE -fvisibility=hidden -fno-sanitize=all)
set_target_properties(ilk-agent PROPERTIES LINK_OPTIONS "" LINK_LIBRARIES Threads::Threads)
add_dependencies(ilk ilk-agent)
install(TARGETS ilk-agent DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/ilk)
file(RELATIVE_PATH agent_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/ilk)
set_source_files_properties(src/target/cordebug/agent.c PROPERTIES COMPILE_DEFINITIONS
                            "AGENT_NAME=\"libilk-agent.so\";AGENT_FOLDER=\"${agent_folder}\"")

# The tarball and the NuGet packages have their libraries beside the agent. Only the old kind of
# search path counts for the libraries that those need in turn.
target_link_options(ilk_tools INTERFACE -Wl,--disable-new-dtags)
set_target_properties(ilk PROPERTIES INSTALL_RPATH $ORIGIN/${agent_folder})

# These have Microsoft's names, so they live in a folder of their own, where they shadow nothing.
foreach(tool ilasm ildasm)
    add_executable(${tool} src/cli/${tool}_main.c)
    target_link_libraries(${tool} PRIVATE ilk_commands)
    set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY compat INSTALL_RPATH $ORIGIN/..)
    install(TARGETS ${tool} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/ilk/compat)
endforeach()

include(packaging/packaging.cmake)
include(tests/fuzz/fuzz.cmake)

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
